import { expect, it } from "vitest";
import { graphOf } from "../test-support.ts";

it("joins the scripts of one page, and the handlers in its markup", async () => {
  const { callers } = await graphOf({
    "public/index.html": `<script src="/cart.js"></script><script src="/pay.js"></script>
      <button onclick="pay()">Pay</button>`,
    "public/cart.js": "function total() {}",
    "public/pay.js": "function pay() { total(); }",
    "public/other.js": "function refund() { total(); }",
  });
  expect(callers("total")).toEqual(["pay"]);
  expect(callers("pay")).toEqual(["public/index.html"]);
});

it("reads a template's script around the tags that the server fills in", async () => {
  const { callers } = await graphOf({
    "cart.ejs": `<script>function show() {} function start() { <% if (a) { %> show(<%= items %>); <% } %> }</script>`,
  });
  expect(callers("show")).toEqual(["start"]);
});

it.each(["Cart.vue", "Cart.svelte"])("reads the script of %s on its own lines", async (path) => {
  const { graph, callers } = await graphOf({
    "cart.ts": "export function total() {}",
    [path]: `<template>\n<p>é {{ sum() }}</p>\n</template>\n<script lang="ts">
      import { total } from "./cart";
      function sum(): number { return total(); }
      </script>`,
  });
  expect(callers("total")).toContain("sum");
  expect(callers("sum")).toEqual([path]);
  expect(graph.files.get(path).find(({ name }) => name === "sum").line).toBe(6);
});
