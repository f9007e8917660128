import { readFile, symlink } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { parseConfigFile } from "../../crds/config-file.ts";
import { repositoryDir } from "../cluster/harness/paths.ts";
import { cli, createProject, temporaryFolder } from "../support/project.ts";
import { startLanguageServer } from "./language-server.ts";

const schemaLine = "# yaml-language-server: $schema=./trialrun.schema.json\n";

async function editorWithSchema() {
  const { dir } = await createProject({ "index.html": "<h1>Hi</h1>" });
  expect((await cli(["init", dir])).stdout).toContain("trialrun schema --write");
  expect(await cli(["schema", "--write", dir])).toMatchObject({ exitCode: 0 });
  const server = await startLanguageServer();
  let files = 0;
  return {
    written: await readFile(join(dir, "trialrun.yaml"), "utf8"),
    open: (text: string) => server.open(join(dir, `${++files}.yaml`), text),
  };
}

test("an editor completes keys and values, explains them, and marks a misspelt one", async () => {
  const { open } = await editorWithSchema();
  const service = await open(`${schemaLine}services:\n  web:\n    \n`);
  expect(await service.complete(3, 4)).toEqual(expect.arrayContaining(["start", "ready", "preset"]));
  const preset = await open(`${schemaLine}services:\n  db:\n    preset: \n`);
  expect(await preset.complete(3, 12)).toContain("postgres");
  const step = await open(`${schemaLine}workflows:\n  - name: a\n    steps:\n      - \n`);
  expect(await step.complete(4, 8)).toEqual(expect.arrayContaining(["visit", "click", "request", "run"]));

  const misspelt = await open(`${schemaLine}compose: true\nservices:\n  web:\n    strat: npm start\n`);
  expect(await misspelt.hover(1, 2)).toContain("compose file");
  expect(misspelt.problems).toEqual([expect.stringMatching(/^5: .*strat/)]);
});

test("an editor finds no fault in what init writes, nor in any config of this repository", async () => {
  const { open, written } = await editorWithSchema();
  expect(written.startsWith(schemaLine)).toBe(true);
  expect((await open(written)).problems).toEqual([]);

  const pathspecs = ["*/trialrun.yaml", "*/trialrun.yml", ":!examples/gitops/actions"];
  const configs = (await execa("git", ["ls-files", ...pathspecs], { cwd: repositoryDir, lines: true })).stdout;
  expect(configs).toContain("examples/store/trialrun.yaml");
  for (const config of configs) {
    const { problems } = await open(schemaLine + (await readFile(join(repositoryDir, config), "utf8")));
    expect(problems, config).toEqual([]);
  }
});

test("an editor passes the unquoted values and x- keys that a run passes, and no others", async () => {
  const { open } = await editorWithSchema();
  for (const [text, isSound] of [
    ["services: {web: {env: {PORT: 3000, DEBUG: true}}}", true],
    ["x-shared: &shared {start: npm start}\nservices: {web: *shared}", true],
    ["workflows: [{name: a, steps: [{fill: Zip, value: 12345}]}]", true],
    ["timeouts: {explore: 0}", true],
    ["timeouts: {explore: 30}", false],
    ["timeouts: {explore: soon}", false],
    ["services: {web: {env: {PORTS: [1]}}}", false],
  ] as const) {
    expect(parseConfigFile(Buffer.from(text), "trialrun.yaml").problems === undefined, text).toBe(isSound);
    expect((await open(schemaLine + text)).problems.length === 0, text).toBe(isSound);
  }
});

test("schema --write replaces an older line and copy, and keeps the rest of the config", async () => {
  const { dir } = await createProject({
    "trialrun.yml": "# Ours\r\n# yaml-language-server: $schema=/old.json\r\nversion: 1\r\n",
    "trialrun.schema.json": "{}",
  });
  await cli(["schema", "--write", dir]);
  expect(await readFile(join(dir, "trialrun.yml"), "utf8")).toBe(`${schemaLine.trim()}\r\n# Ours\r\nversion: 1\r\n`);
  expect(await readFile(join(dir, "trialrun.schema.json"), "utf8")).toBe(`${(await cli(["schema"])).stdout}\n`);
});

test("schema --write needs a config, and leaves a link alone", async () => {
  const dir = await temporaryFolder();
  const refusal = (text) => ({ exitCode: 3, stderr: expect.stringContaining(text) });
  expect(await cli(["schema", "--write", dir])).toMatchObject(refusal("Run trialrun init first"));
  await symlink("shared.yaml", join(dir, "trialrun.yaml"));
  expect(await cli(["schema", "--write", dir])).toMatchObject(refusal("not a plain file"));
});
