import { expect, test } from "vitest";
import { Change } from "./change.ts";

const change = new Change(`diff --git a/routes/orders.js b/routes/orders.js
--- a/routes/orders.js
+++ b/routes/orders.js
@@ -1,3 +1,3 @@
 app.post("/orders/refund", () => {
-  check("is required");
+  checkAll("is required", "is too long");
-  legacy();
`);

test("text that only moved is neither introduced nor withdrawn", () => {
  expect(
    ["is required", "is too long", "legacy"].map((text) => [change.introduces(text), change.withdraws(text)]),
  ).toEqual([
    [false, false],
    [true, false],
    [false, true],
  ]);
});

test("a route is nearer the more of its words the change has", () => {
  const routes = ["/users", "/orders/refund", "/orders/export"];
  expect(routes.toSorted((a, b) => change.nearness(b) - change.nearness(a))).toEqual([
    "/orders/refund",
    "/orders/export",
    "/users",
  ]);
});
