import { expect, test } from "vitest";
import { parseManifest } from "../project/detect/node/manifest.ts";
import { definitionOf } from "./definition.ts";
import { isTestFile } from "./edits.ts";
import { narrowCommand } from "./narrow.ts";
import { mayBeAboutStyle, newRefusal, obstacleTo } from "./obstacles.ts";
import { testNamesIn } from "./test-names.ts";
import { failuresIn, sample } from "./test-support.ts";
import { baseRanThemAll, triage } from "./triage.ts";

const passOf = (output) => ({ outcome: "failed", failed: failuresIn(output), output });
const failing = (...names) => ({ failed: names.flatMap((name) => failuresIn(`not ok 1 - ${name}`)) });

test.each([
  ["jest", "npm test", "eslint . && jest --ci", "npm test -- jest/cart.test.js"],
  ["vitest", "pnpm test", "vitest run", "pnpm test vitest/cart.test.mjs"],
  ["mocha", "npm test", "mocha test/*.js", "npm test -- --fgrep 'cart total adds prices (in cents)'"],
  ["ava", "ava", "ava", "ava --match 'adds prices (in cents)'"],
  ["node-tap", "node --test", "node --test", "node --test node/cart.test.js"],
  ["pytest", "pytest tests", "pytest tests", "pytest tests -k test_adds"],
  ["unittest", "python manage.py test", "python manage.py test", "python manage.py test -k test_adds"],
  ["go", "go test ./...", "go test ./...", "go test ./... -run '^TestFirst$'"],
  ["jest", "npm test", "jest && eslint .", undefined],
  ["jest", "npm test", "jest | tee log", undefined],
  ["node-tap", "npm test", "node --test test/*.js", undefined],
  ["pytest", "make test", "make test", undefined],
])("%s: %s, which runs %s, is narrowed to %s", (name, command, script, narrowed) => {
  const { test } = failuresIn(sample(name)).find(({ title }) => /adds|First/.test(title));
  expect(narrowCommand(command, script, test)).toBe(narrowed);
});

test("a test's name reaches the shell as one word", () => {
  const [{ test }] = failuresIn("  1 failing\n\n  1) it's $(date):\n     Error: no");
  expect(narrowCommand("mocha", "mocha", test)).toBe(`mocha --fgrep 'it'\\''s $(date)'`);
});

test("only a test of base's own that fails on head alone counts as broken", () => {
  const results = {
    head: failing("broken", "shared", "rewritten", "compiled", "ECONNREFUSED 127.0.0.1:5432"),
    base: failing("shared", "mended"),
    old: failing("broken", "shared", "compiled", "removed"),
  };
  const heaps = Object.entries(triage(results, ({ test }) => test.name === "compiled"));
  expect(Object.fromEntries(heaps.map(([heap, failed]) => [heap, failed.map(({ test }) => test.name)]))).toEqual({
    broken: ["broken"],
    fresh: ["rewritten", "compiled"],
    shared: ["shared"],
    stranded: ["ECONNREFUSED 127.0.0.1:5432"],
    overruled: ["removed"],
  });
});

test("base may have stopped early at a failure that head does not have", () => {
  expect(baseRanThemAll({ head: failing("second"), base: failing("first") })).toBe(false);
  expect(baseRanThemAll({ head: failing("first", "second"), base: failing("second") })).toBe(true);
});

test.each([
  ["Error: connect ECONNREFUSED 127.0.0.1:5432", "it needs a database or another server"],
  ["browserType.launch: Executable doesn't exist at /x", "it needs a browser"],
  ["sh: 1: jest: not found", "it needs a program that is not installed"],
  ["Error: connect ECONNREFUSED 127.0.0.1:3000", undefined],
  ["ModuleNotFoundError: No module named 'cart'", undefined],
])("%s: the obstacle is %s", (output, obstacle) => {
  expect(obstacleTo(passOf(output))).toBe(obstacle);
});

test.each([
  ["xo && ava", "  ✖  3:1  Missing semicolon.", true],
  ["jest", "Jest: coverage threshold for lines (90%) not met", true],
  ["nyc mocha", "Error: Cannot find module 'x'\n    at load (/app/a.js:1:1)", false],
  ["sh check.sh", "2 is not 3", false],
])("%s, printing %j, may be about style: %s", (script, output, isStyle) => {
  expect(mayBeAboutStyle(failuresIn(output)[0], script, { output })).toBe(isStyle);
});

test("a refused call excuses head only where base made fewer", () => {
  const call = { host: "api.example.com", outcome: "unmocked", request: "GET /rates" };
  expect(newRefusal([call], [call])).toBeUndefined();
  expect(newRefusal([call, call], [call])).toContain("api.example.com");
});

test("names and skips are read from JavaScript, Python and Go", () => {
  const source = [
    `it("runs", () => /a/.test("no test"));`,
    "it.skip('js skip', f); xit(`js x`, f); test('js option', { skip: true }, f);",
    "@pytest.mark.skip(reason='later')\ndef test_marked():\n    pass\ndef test_plain():",
    "func TestLater(t *testing.T) {\n\tt.Skip()",
  ].join("\n");
  const names = testNamesIn(source).map(({ title, isSkipped }) => (isSkipped ? `(${title})` : title));
  expect(names).toEqual(["runs", "(js skip)", "(js x)", "(js option)", "(test_marked)", "test_plain", "(TestLater)"]);
});

test("test files are told from the app's", () => {
  const tests = ["test.js", "src/a.spec.ts", "app/tests/test_a.py", "shop/tests.py", "a_test.go", "conftest.py"];
  const others = ["src/latest.js", "app/test/page.tsx", "contest/a.py", "README.md"];
  expect([...tests, ...others].filter(isTestFile)).toEqual(tests);
});

test.each([
  ["a script that it calls", { unit: "jest test more" }, {}, true],
  ["a step before it", { pretest: "tsc" }, {}, true],
  ["a major release of its runner", {}, { jest: "^30.0.0" }, true],
  ["a minor release of its runner", {}, { jest: "^29.7.0" }, false],
  ["another script or package", { start: "node b.js" }, { prettier: "3" }, false],
])("whether a change to %s redefines the suite", (_, scripts, devDependencies, isRedefined) => {
  const definition = (more = {}, tools = {}) => {
    const manifest = {
      scripts: { test: "npm run unit", unit: "jest test", ...more },
      devDependencies: { jest: "^29.1.0", ...tools },
    };
    return definitionOf("npm test", parseManifest(JSON.stringify(manifest)));
  };
  expect(definition(scripts, devDependencies) !== definition()).toBe(isRedefined);
});
