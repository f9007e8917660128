import { describe, expect, test } from "vitest";
import { formatProblems, overlayConfig, parseConfigFile, parseConfigValue } from "./config-file.ts";

const read = (text) => parseConfigFile(Buffer.from(text), "trialrun.yaml");
const problemsOf = (text) => formatProblems(read(text).problems ?? []).split("\n");

const clean = `services:
  web:
    start: |
      node café.js
    port: 3000
    env: {DEBUG: "true", RETRIES: "3", VERSION: "1.10", ZIP: "01234", EMPTY: ""}
  api:
    start: node api.js
    env: {DEBUG: "true", RETRIES: "3", VERSION: "1.10", ZIP: "01234", EMPTY: ""}
workflows:
  - name: "404"
    steps:
      - {fill: Zip, value: "01234"}
      - {request: POST /orders, json: {price: 1.10, note: null}}
`;

describe("a file as people save it reads like a clean one", () => {
  test.each([
    ["CRLF", clean.replaceAll("\n", "\r\n")],
    ["a BOM", `\uFEFF${clean}`],
    ["UTF-16", Buffer.from(`\uFEFF${clean}`, "utf16le")],
    ["big-endian UTF-16", Buffer.from(`\uFEFF${clean}`, "utf16le").swap16()],
    ["Windows-1252", Buffer.from(clean, "latin1")],
    [
      "no-break spaces from a web page",
      clean.replace(/^ +|(?<=^ *\w+:) /gm, (spaces) => "\u00A0".repeat(spaces.length)),
    ],
    ["document markers", `---\n${clean}---\n`],
    ["unquoted numbers and booleans", clean.replaceAll('"', "")],
    ["a quoted port", clean.replace("3000", '"3000"')],
    ["empty sections", `mocks:\nusers:\n${clean}`],
    [
      "anchors and merge keys",
      `x-shared: &shared\n  env: {DEBUG: true, RETRIES: 3, VERSION: 1.10, ZIP: 01234, EMPTY: }\n${clean.replace(/env: .*/g, "<<: *shared")}`,
    ],
  ])("%s", (_, text) => {
    expect(read(clean).config?.services?.web?.env?.VERSION).toBe("1.10");
    expect(read(text)).toEqual(read(clean));
  });

  test("an empty file, or one of comments, is an empty config", () => {
    expect([read(""), read("# nothing yet\n")]).toEqual([{ config: {} }, { config: {} }]);
  });
});

describe("mistakes", () => {
  test("all come at once, each with its file, line, key and a suggestion", () => {
    const text = `servics: {}
services:
  web:
    strat: npm start
    port: eighty
    needs: [database]
users:
  customer:
    - clik: Sign in
workflows:
  - name: buy
    as: custmer
    steps:
      - requst: GET /
        expect: {status: 200}
      - {fill: Email, vaule: a}
      - visit: /orders/\${order}
      - open the page
`;
    expect(problemsOf(text)).toEqual([
      'trialrun.yaml:1: servics is not a known key. Did you mean "services"?',
      'trialrun.yaml:4: services.web.strat is not a known key. Did you mean "start"?',
      'trialrun.yaml:5: services.web.port must be a number, not "eighty"',
      'trialrun.yaml:6: services.web.needs[0] names "database", which is not a service. Known here: web.',
      'trialrun.yaml:9: users.customer[0].clik is not a known key. Did you mean "click"?',
      'trialrun.yaml:12: workflows[0].as names "custmer", which is not a user. Did you mean "customer"?',
      'trialrun.yaml:14: workflows[0].steps[0].requst is not a known key. Did you mean "request"?',
      'trialrun.yaml:16: workflows[0].steps[1].vaule is not a known key. Did you mean "value"?',
      'trialrun.yaml:17: workflows[0].steps[2] names "order", which is not a saved variable. None is declared.',
      expect.stringMatching(/^trialrun.yaml:18: workflows\[0\].steps\[3\] needs one of these keys: visit, click, /),
    ]);
  });

  test.each([
    ["a tab", "services:\n\tweb: {}\n", /^trialrun.yaml:2: is indented with a tab/],
    ["a Markdown fence", "```yaml\nversion: 1\n```\n", /^trialrun.yaml:1: has a Markdown fence/],
    ["a repeated key", "version: 1\nversion: 1\n", /^trialrun.yaml:2: .*unique/],
    ["two documents", "version: 1\n---\nversion: 1\n", /second YAML document/],
    ["a list", "- a\n", /must be a map of keys and values, not a list/],
    ["a later version", "version: 2\n", /version must be 1/],
    ["an unknown alias", "services: *none\n", /alias/],
    ["an alias inside itself", "x-a: &a [*a]\n", /alias that cannot be expanded/],
    ["a binary file", "abc\0", /not a text file/],
    ["a huge file", `#${" ".repeat(1024 * 1024)}`, /limit of 1 MiB/],
    ["a folder outside the project", "services: {web: {dir: ../x}}", /inside the project/],
    ["one port for two services", "services: {a: {port: 80}, b: {port: 80}}", /b.port is the port of "a" too/],
    ["a circle of needs", "services: {a: {needs: [b]}, b: {needs: [a]}}", /leads back to "a"/],
    ["a URL as a mock's host", "mocks: {'https://a.example': []}", /with no scheme or path/],
    ["a duration with no unit", "timeouts: {step: 30}", /with a unit/],
    [
      "two workflows of one name",
      "workflows: [{name: a, steps: [visit: /]}, {name: a, steps: [visit: /]}]",
      /earlier workflow/,
    ],
  ])("%s is named", (_, text, message) => {
    expect(problemsOf(text)[0]).toMatch(message);
  });
});

test("an overlay merges maps, replaces lists, and may name the file's users", () => {
  const file =
    read("services: {web: {start: a, env: {A: 1}}}\nusers: {ada: [visit: /]}\ndownloads: [a.example]").config ?? {};
  const workflows = [{ name: "w", as: "ada", steps: [{ visit: "/" }] }];
  const overlay = parseConfigValue(
    { services: { web: { env: { B: 2 } } }, downloads: ["b.example"], workflows },
    "spec.config",
  );
  expect(overlayConfig(file, overlay.config ?? {}, "spec.config").config).toMatchObject({
    services: { web: { start: "a", env: { A: "1", B: "2" } } },
    downloads: ["b.example"],
    workflows,
  });
});
