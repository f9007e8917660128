import { expect, test } from "vitest";
import { Repository } from "../../reach/scripts/repository.ts";
import { exceptionShape } from "./exceptions.ts";
import { Vocabulary } from "./vocabulary.ts";

test.for([
  ["src/cart.js", 7, "    at Cart.total (/srv/src/cart.js:7:3)\n    at next (/srv/node_modules/router/cart.js:9:1)"],
  ["src/cart.ts", undefined, "    at async Cart.total (file:///srv/dist/cart.js:7:3)"],
  ["shop/cart.py", 7, 'Traceback (most recent call last):\n  File "/srv/shop/cart.py", line 7, in total\n    sum(x)'],
  ["shop/cart.go", 7, "goroutine 1 [running]:\nshop.(*Cart).total(0xc000010000)\n\t/src/shop/cart.go:7 +0x1d"],
  ["src/main/java/shop/Cart.java", 7, "\tat shop.Cart.total(Cart.java:7)\n\tat app//org.library.Cart.run(Cart.java:9)"],
  [
    "app/models/cart.rb",
    7,
    "/rails/app/models/cart.rb:7:in 'Cart#total': undefined method 'sum' for nil (NoMethodError)",
  ],
])("a stack leads to the function in %s", ([file, line, stack]) => {
  const files = new Map([[file, "total"]]);
  const shape = exceptionShape({ stack }, new Vocabulary(files), new Repository(files));
  expect(shape?.frames).toEqual([{ file, line, function: "total" }]);
});
