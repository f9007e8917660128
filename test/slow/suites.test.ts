import { join } from "node:path";
import { expect, test } from "vitest";
import { cli, createProject } from "../support/project.ts";

const config = (web, timeouts = {}) => ({ services: { web }, timeouts: { watch: "0", ...timeouts } });

/** `tests` maps a name to what must be true. */
const testFile = (tests) =>
  [
    `const { test } = require("node:test"), assert = require("node:assert"), cart = require("../cart.js");`,
    ...Object.entries(tests).map(([name, claim]) => `test("${name}", async () => assert(${claim}));`),
  ].join("\n");

const cart = ({ price = "item.price", currency = '"EUR"', rate = "1" } = {}) => `exports.total = (items) => {
  return items.reduce((sum, item) => sum + ${price}, 0);
};
exports.currency = () => ${currency};
exports.rate = async () => ${rate};
`;

test("broken tests are one finding that replays; new, old and edited tests and the linter are not", async () => {
  const kept = {
    adds: "cart.total([{ price: 2 }]) === 2",
    "is free": "cart.total([{ price: 0 }]) === 0",
    old: "false",
  };
  const project = await createProject(
    {
      "trialrun.yaml": config({ test: "node --test", lint: "! grep -n cents cart.js" }),
      "cart.js": cart(),
      "test/cart.test.js": testFile({ ...kept, "is in euros": 'cart.currency() === "EUR"' }),
    },
    {
      "cart.js": cart({ price: "item.price.cents.valueOf()", currency: '"USD"' }),
      "test/cart.test.js": testFile({ ...kept, "has a discount": "cart.discount" }),
    },
  );

  const { report, out } = await project.run();

  expect(report.findings).toMatchObject([
    {
      kind: "test-failure",
      blocking: true,
      title: "A test fails: adds",
      location: { file: "cart.js", line: 2 },
      alsoSeen: [expect.stringMatching(/^is free: Cannot read/)],
      replays: { head: { failed: 5, total: 5 }, base: { failed: 0, total: 5 } },
    },
  ]);
  expect(report.notes.map(({ text }) => text)).toEqual([
    expect.stringMatching(/Edited files: "test\/cart.test.js".*removed or renamed: "is in euros"/),
    expect.stringMatching(/adds or rewrites fail on head: "has a discount"/),
    expect.stringMatching(/both sides: "old"/),
  ]);
  expect(report.differences).toMatchObject([
    { kind: "tests", prominent: expect.stringContaining("edits"), head: expect.stringMatching(/^is in euros/) },
    { kind: "tests", title: "The linter now fails", head: expect.stringContaining("price.cents") },
  ]);

  const replay = () => cli(["replay", join(out, report.findings[0].reproduction)], { cwd: project.dir });
  expect((await replay()).exitCode).toBe(1);
  await project.write({ "cart.js": `${cart()}exports.discount = 1;\n` });
  expect((await replay()).exitCode).toBe(0);
});

test("what the sandbox refuses or lacks is not blamed, and code that reach cannot see is not called unrun", async () => {
  // The child has none of the test's variables, so nothing measures it.
  const inChild = `require("node:child_process").execFileSync(process.execPath, ["-p", "require('./tax.js')()"], { env: {} })`;
  const project = await createProject(
    {
      "trialrun.yaml": config({ test: "node --test", lint: "a-linter-that-is-not-there" }),
      "cart.js": cart(),
      "tax.js": "module.exports = () => {\n  return 1 + 1;\n};\n",
      "test/cart.test.js": testFile({ "has a rate": "await cart.rate()", taxes: `${inChild} == 2 && process.env.CI` }),
    },
    { "tax.js": "module.exports = () => {\n  return 2;\n};\n" },
  );
  expect((await project.run()).report).toMatchObject({
    verdict: "Passed",
    ran: { workflows: [{ head: "passed" }, { head: "blocked", base: "blocked" }] },
    notReached: [{ detail: expect.stringContaining("a program that is not installed") }],
  });

  await project.write({ "cart.js": cart({ rate: '(await fetch("https://rates.example.com/")).ok' }) });
  const { report } = await project.run();
  expect(report).toMatchObject({ verdict: "Passed", findings: [] });
  expect(report.notReached).toContainEqual(
    expect.objectContaining({ subject: '"has a rate"', detail: expect.stringContaining("rates.example.com") }),
  );
});
