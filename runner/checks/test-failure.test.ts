import { expect, test } from "vitest";
import { framesIn } from "../reach/location/frames.ts";
import { failuresIn, sample } from "../suites/test-support.ts";

const unreadable = "Cannot read properties of undefined";
const adds = "adds prices (in cents)";
const nested = `cart › total › ${adds}`;

test.each([
  ["node-tap", { [nested]: "2 == 3", "takes a gift": unreadable, "node/load.test.js": "Cannot find module" }],
  ["node-spec", { [adds]: "2 == 3", "takes a gift": unreadable, "node/load.test.js": "test failed" }],
  ["tape", { [adds]: "expected 3, got 2" }],
  ["jest", { [nested]: "3 Received: 2", "takes a gift": unreadable, "jest/load.test.js": "Cannot find module" }],
  ["vitest", { [nested]: "2 == 3", "takes a gift": unreadable, "vitest/load.test.mjs": "Cannot find module" }],
  ["mocha", { [nested]: "2 == 3", "takes a gift": unreadable }],
  ["ava", { [adds]: "- 2 + 3", "takes a gift": unreadable, "ava/load.test.mjs": "Cannot find module" }],
  [
    "pytest",
    {
      "Total.test_adds": "2 != 3",
      "Total.test_gift": "KeyError",
      "test_gift[a - b]": "KeyError",
      "tests/test_load.py": "No module named",
    },
  ],
  [
    "unittest",
    {
      "tests.test_cart.Total.test_adds": "2 != 3",
      "tests.test_cart.Total.test_gift": "KeyError",
      "tests.test_load": "No module named",
    },
  ],
  [
    "go",
    { "TestFirst/one_price": "got 2, want 3", TestEmpty: "index out of range", "example.com/shop/tax": "undefined" },
  ],
])("%s: each failed test is read with its message, and no group, skipped test or todo", (name, messages) => {
  const read = Object.fromEntries(failuresIn(sample(name)).map(({ test, actual }) => [test.name, actual]));
  const wanted = Object.entries(messages).map(([title, message]) => [title, expect.stringContaining(message)]);
  expect(read).toEqual(Object.fromEntries(wanted));
});

test.each(["node-tap", "node-spec", "jest", "vitest", "mocha", "ava", "pytest", "unittest"])(
  "%s: the stack starts where the error was thrown",
  (name) => {
    const { stack } = failuresIn(sample(name)).find(({ title }) => title.includes("gift"));
    expect(framesIn(stack)[0].name).toMatch(/(^|\/)cart\.(js|py)$/);
  },
);

test("a failure has the same key wherever the side's folder is", () => {
  const keys = (folder) => failuresIn(sample("node-tap").replaceAll("/side/", folder)).map(({ key }) => key);
  expect(keys("/tmp/run/head/web/")).toEqual(keys("/tmp/run/base/web/"));
});

test("output in no known format is one failure of the whole command", () => {
  expect(failuresIn("checking totals\nerror: 2 is not 3\n")).toMatchObject([
    { title: "The project's tests fail", actual: "It exited with code 1: error: 2 is not 3" },
  ]);
});

test("a command that succeeds has no failures, whatever it prints", () => {
  expect(failuresIn(sample("jest"), 0)).toEqual([]);
});

test("a flood of failures is capped", () => {
  const flood = Array.from({ length: 5000 }, (_, index) => `not ok ${index} - test ${index}`).join("\n");
  expect(failuresIn(flood)).toHaveLength(500);
});
