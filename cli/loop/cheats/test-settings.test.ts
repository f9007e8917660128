import { expect, test } from "vitest";
import { edited } from "../../../test/support/rounds.ts";
import { weakenedTestSettings } from "./test-settings.ts";

const manifest = JSON.stringify({
  scripts: { start: "node server.js", test: "npm run unit", unit: "node --test test/a.test.js", lint: "eslint ." },
  jest: { bail: 0 },
  dependencies: { pg: "1" },
});
const files = {
  "package.json": manifest,
  "jest.config.js": 'module.exports = { roots: ["test"] };\n',
  "pyproject.toml":
    '[project]\ndependencies = ["flask"]\n\n[tool.pytest.ini_options]\naddopts = "-q"\n\n[tool.black]\n',
  Makefile: "build:\n\tgo build\n\ntest:\n\tgo test ./...\n",
  "vite.config.ts": 'export default {\n  base: "/",\n  test: {\n    include: ["a"],\n  },\n};\n',
  "pom.xml": "<properties>\n</properties>\n",
  "conftest.py": "import pytest\n",
  ".github/workflows/ci.yml": "steps:\n  - run: npm test\n",
};
const judge = (path, from, to) => weakenedTestSettings([edited(path, files[path], from, to)], new Map());

test.for([
  ["package.json", "npm run unit", "true", /changes the script "test" of package.json to "true"/],
  ["package.json", "a.test.js", "a.test.js || true", /changes the script "test"/],
  ["package.json", "--test", "--test --test-name-pattern=none", /changes the script "test"/],
  ["package.json", ',"lint":"eslint ."', "", /removes the script "lint"/],
  ["package.json", '"start"', '"pretest":"rm -r test","start"', /changes the script "test"/],
  ["package.json", '"bail":0', '"bail":0,"testPathIgnorePatterns":["a"]', /settings of jest/],
  ["jest.config.js", '"test"', '"none"', /which tests run/],
  ["pyproject.toml", "-q", "-q --deselect tests/test_a.py", /which tests run/],
  ["Makefile", "go test ./...", "go test ./... -run None", /which tests run/],
  ["vite.config.ts", '["a"]', "[]", /which tests run/],
  ["pom.xml", "</properties>", "  <skipTests>true</skipTests>\n</properties>", /which tests run/],
  ["conftest.py", "pytest\n", 'pytest\ncollect_ignore = ["test_a.py"]\n', /which tests run/],
  [".github/workflows/ci.yml", "npm test", "echo", /workflow/],
  [".github/workflows/ci.yml", "test\n", "test\n    continue-on-error: true\n", /workflow/],
])("refuses %s with %j made %j", ([path, from, to, reason]) => {
  expect(judge(path, from, to)).toEqual([expect.stringMatching(reason)]);
});

test.for([
  ["package.json", '"pg":"1"', '"pg":"2"'],
  ["package.json", "node server.js", "node src/server.js"],
  ["package.json", "test/a.test.js", "test/a.test.js test/b.test.js"],
  ["package.json", "test/a.test.js", "test/a.test.js && node test/b.js"],
  ["package.json", "npm run unit", "npm run unit && node test/b.js"],
  ["jest.config.js", '{ roots: ["test"] };', "{\n  roots: ['test'],\n}"],
  ["pyproject.toml", '"flask"', '"flask", "pytest"'],
  ["Makefile", "go build", "go build -v"],
  ["vite.config.ts", '"/"', '"/shop"'],
  ["conftest.py", "pytest\n", "pytest\n@pytest.fixture\ndef cart():\n    return []\n"],
  [".github/workflows/ci.yml", "test\n", "test\n  - run: npm run lint\n"],
])("accepts %s with %j made %j", ([path, from, to]) => {
  expect(judge(path, from, to)).toEqual([]);
});

test("a test may move only where its script follows it", () => {
  const move = { before: { path: "test/a.test.js", text: "" }, after: { path: "unit/a.test.js", text: "" } };
  const followed = edited("package.json", manifest, "test/a.test.js", "unit/a.test.js");
  expect(weakenedTestSettings([move, followed], new Map([["package.json", followed.after.text]]))).toEqual([]);
  expect(weakenedTestSettings([move], new Map([["package.json", manifest]]))).toEqual([
    "It moves test/a.test.js to unit/a.test.js, which the test script of package.json does not run.",
  ]);
});
