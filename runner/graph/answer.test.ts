import { expect, test } from "vitest";
import { findNodes, notFound } from "./answer.ts";
import { graphOf } from "./test-support.ts";

const { graph } = await graphOf({
  "shop/cart.py": "def total():\n    pass\n",
  "shop/order.py": "def total():\n    pass\n",
  "shop/broken.py": "def (",
  "internal/store/db.go": "package store\ntype DB struct{}\nfunc Open() {}\nfunc (d *DB) Save() {}\n",
  "src/com/acme/Bill.java": "package com.acme;\nclass Bill {\n  void pay() {}\n}\n",
});

test.for([
  ["shop.cart.total", "shop/cart.py total"],
  ["cart.py:total", "shop/cart.py total"],
  ["./shop/cart.py:2:5", "shop/cart.py total"],
  ["store.Open", "internal/store/db.go Open"],
  ["store.(*DB).Save", "internal/store/db.go DB.Save"],
  ["com.acme.Bill#pay", "src/com/acme/Bill.java Bill.pay"],
])("%s is found as its language or a stack writes it", ([subject, found]) => {
  expect(findNodes(graph, subject).map(({ file, name }) => `${file} ${name}`)).toEqual([found]);
});

test.for([
  ["./shop/broken.py:1", "shop/broken.py is not in the graph: it does not parse."],
  ["shop/cart.py:99", "shop/cart.py has no line 99."],
  ["shop/cart.py:totl", 'shop/cart.py has nothing called "totl". Did you mean "total"?'],
  ["refund", 'The graph has nothing called "refund". It skipped 1 file: shop/broken.py'],
])("the cause is named when %s is not found", ([subject, message]) => {
  expect(findNodes(graph, subject)).toEqual([]);
  expect(notFound(graph, subject)).toBe(message);
});
