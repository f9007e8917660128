import { describe, expect, it } from "vitest";
import { graphOf } from "../test-support.ts";

const total = "export function total() {}";
const use = (from) => `import { total } from "${from}"; function use() { total(); }`;

describe("an import leads to its file", () => {
  it.each(
    Object.entries({
      "by the name of what is compiled": { "cart.ts": total, "a.ts": use("./cart.js") },
      "by a folder's index": { "cart/index.ts": total, "a.ts": use("./cart/") },
      "by a folder's package.json": { "lib/cart.js": total, "package.json": { main: "lib/cart" }, "t/a.js": use("..") },
      "through renamed exports": {
        "cart.ts": "export default function total() {}",
        "b.ts": `export { default as sum } from "./cart";`,
        "c.ts": `import { sum } from "./b"; export { sum as total };`,
        "a.ts": use("./c"),
      },
      "through a long ring of export *": {
        ...Object.fromEntries(Array.from({ length: 30 }, (_, at) => [`${at}.ts`, `export * from "./${at + 1}";`])),
        "30.ts": `export * from "./0"; export * from "./cart";`,
        "cart.ts": total,
        "a.ts": use("./0"),
      },
      "by the paths of a tsconfig with comments": {
        "tsconfig.json": `{ "compilerOptions": { /* aliases */ "paths": { "shop/*": ["./src/*"], } } }`,
        "src/cart.ts": total,
        "a.ts": use("shop/cart"),
      },
      "by the paths of a tsconfig in another workspace": {
        "config/package.json": { name: "@shop/config" },
        "config/tsconfig.base.json": { compilerOptions: { paths: { cart: ["../core/cart.ts"] } } },
        "web/tsconfig.json": { extends: "@shop/config/tsconfig.base.json" },
        "core/cart.ts": total,
        "web/a.ts": use("cart"),
      },
      "to the source of a workspace that is not built": {
        "core/package.json": { name: "@shop/core", exports: { "./*": { import: "./dist/*.mjs" } } },
        "core/src/cart.ts": total,
        "web/a.ts": use("@shop/core/cart"),
      },
      "by a package's imports": {
        "package.json": { imports: { "#cart": "./src/cart.js" } },
        "src/cart.js": total,
        "a.js": use("#cart"),
      },
      "when it is loaded late": {
        "cart.ts": total,
        "a.ts": `async function use() { const { total } = await import("./cart"); total(); }`,
      },
    }),
  )("%s", async (_, files) => {
    const { callers } = await graphOf(files);
    expect(callers("total")).toEqual(["use"]);
  });
});

describe("CommonJS and the ways from before classes", () => {
  it.each(
    Object.entries({
      "a table of exports": [`function total() {} module.exports = { total };`, `require("./cart").total()`],
      "one export": [`module.exports = function total() {};`, `require("./cart")()`],
      "named exports": [`exports.total = () => {};`, `const { total: sum } = require("./cart"); sum()`],
      "an object that is filled after it is exported": [
        `var cart = exports = module.exports = {}; cart.total = function () {};`,
        `require("./cart").total()`,
      ],
      "a prototype": [
        `function Cart() {} Cart.prototype.total = function () {}; module.exports = Cart;`,
        `const Cart = require("./cart"); new Cart().total()`,
      ],
      "a prototype that is replaced": [
        `function Cart() {} Cart.prototype = { total: function () {} }; module.exports = Cart;`,
        `const Cart = require("./cart"); new Cart().total()`,
      ],
      "a var outside of its block": [
        `exports.total = () => {};`,
        `try { var cart = require("./cart"); } finally {} cart.total()`,
      ],
    }),
  )("%s", async (_, [cart, call]) => {
    const { callers } = await graphOf({ "cart.js": cart, "a.js": `function use() { ${call}; }` });
    expect(callers("total")).toEqual(["use"]);
  });

  it.each([
    `exports.total = () => {}; exports.use = () => exports.total();`,
    `module.exports = { total() {}, use: function () { this.total(); } };`,
    `function Cart() {} Cart.prototype.total = function () {}; Cart.prototype.use = function () { this.total(); };`,
    `function Cart() { this.total = function () {}; } function use() { new Cart().total(); }`,
    `class Cart { total() {} } function use(cart) { cart.total(); } use(new Cart());`,
  ])("%s", async (code) => {
    const { callers } = await graphOf({ "cart.js": code });
    expect(callers("total")).toEqual([expect.stringMatching(/\buse$/)]);
  });
});

it("does not take a parameter for the function that it hides", async () => {
  const { callers } = await graphOf({ "a.js": `function total() {} function use(total) { total(); }` });
  expect(callers("total")).toEqual([]);
});

it("counts a function that passes itself on", async () => {
  const { callers } = await graphOf({ "a.js": `function walk(tree) { tree.children.forEach(walk); }` });
  expect(callers("walk")).toEqual(["walk"]);
});
