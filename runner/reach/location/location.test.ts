import { expect, test } from "vitest";
import { createProject } from "../../../test/support/project.ts";
import { measure } from "../test-support.ts";
import { framesIn } from "./frames.ts";

test.each([
  [
    "V8",
    "Error: no\n    at pay (/app/a.js:3:9)\n    at async file:///app/b.mjs:7:1 {",
    ["/app/a.js:3", "file:///app/b.mjs:7"],
  ],
  [
    "a route group",
    "    at Page (/app/(shop)/page.js:3:9)\n    at /app/(shop)/b.js:4:1",
    ["/app/(shop)/page.js:3", "/app/(shop)/b.js:4"],
  ],
  [
    "a JSON log",
    JSON.stringify({ err: { stack: "Error: no\n    at pay (/app/a.js:3:9)" }, msg: "x" }),
    ["/app/a.js:3"],
  ],
  ["a syntax error", "/app/a.js:12\n  foo(\n\nSyntaxError: Unexpected end of input", ["/app/a.js:12"]],
  ["tsc", "src/a.ts(3,4): error TS2322: Type 'string' is not a number.", ["src/a.ts:3"]],
  ["esbuild", '✘ [ERROR] Expected ";"\n\n    src/a.ts:3:4:\n', ["src/a.ts:3"]],
  [
    "Python",
    'Traceback (most recent call last):\n  File "a.py", line 9, in <module>\n  File "b.py", line 2, in f',
    ["b.py:2", "a.py:9"],
  ],
  ["Go", "panic: no\n\ngoroutine 1 [running]:\nmain.pay()\n\t/app/pay.go:12 +0x1d", ["/app/pay.go:12"]],
  ["Java", "\tat shop.Cart.add(Cart.java:31)", ["Cart.java:31"]],
  ["a log line", "2024/01/01 main.go:23: listening at localhost:3000", []],
])("frames of %s", (_, text, expected) => {
  expect(framesIn(text).map(({ name, line }) => `${name}:${line}`)).toEqual(expected);
});

test("a stack gives its nearest changed line, or else its nearest in the repository", async () => {
  const project = await createProject({ "db.py": "a\nb\n", "shop/cart.py": "a\nb\n" }, { "shop/cart.py": "a\nc\n" });
  const { reach, folders } = await measure(project);
  const traceback = (cartLine) => `Traceback (most recent call last):
  File "${folders.app}/shop/cart.py", line ${cartLine}, in add
  File "${folders.app}/db.py", line 1, in query
  File "${folders.app}/.venv/lib/site-packages/db.py", line 5, in run
  File "/usr/lib/python3/db.py", line 7, in run`;
  const locate = (stack) => reach.locate("head", { stacks: [stack], ran: [] });

  expect(await locate(traceback(2))).toEqual({ file: "shop/cart.py", line: 2, method: "stack" });
  expect(await locate(traceback(1))).toEqual({ file: "db.py", line: 1, method: "stack" });
  expect(await locate("    at run (node:internal/main:1:1)")).toBeUndefined();
});

const program = ({ banner, query }) => `const actions = {
  show() {},
  async query(client = { release() {} }) {
    const rows = [];
${query}
  },
};
function layout() {
  return ${JSON.stringify(banner)};
}
layout();
actions[process.argv[2]]();
`;

async function locateAfter(before, after, actions) {
  const project = await createProject({ "main.js": program(before) }, { "main.js": program(after) });
  const { run, meter, reach } = await measure(project);
  const ran = [];
  for (const action of actions) {
    await run(`node main.js ${action}`);
    ran.push(await meter.sample());
  }
  return reach.locate("head", { stacks: ["GET /orders 504"], ran });
}

test("with no stack, a line of one step is blamed before a line of every step", async () => {
  const before = { banner: "Shop", query: "    return rows;" };
  const after = { banner: "Sale", query: "    return rows.slice(1);" };

  expect(await locateAfter(before, after, ["show", "query", "show"])).toEqual({
    file: "main.js",
    line: 5,
    method: "reach",
  });
});

test("removed code is blamed at the line that took its place", async () => {
  const before = { banner: "Shop", query: "    client.release();\n    return rows;" };
  const after = { banner: "Sale", query: "    return rows;" };

  expect(await locateAfter(before, after, ["query", "query"])).toEqual({ file: "main.js", line: 5, method: "reach" });
});

test("nothing is blamed when no changed line ran", async () => {
  const before = { banner: "Shop", query: "    return rows;" };

  expect(await locateAfter(before, { ...before, query: "    return [];" }, ["show"])).toBeUndefined();
});
