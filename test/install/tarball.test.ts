import { mkdir, mkdtemp, readdir, readFile, rm, symlink, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { createProject } from "../support/project.ts";
import { expectToFindPlantedBug } from "./planted-bug.ts";
import { asUser, commitWorkingTree, installedAt } from "./user.ts";

const scratch = await mkdtemp(join(tmpdir(), "test-install-"));
afterAll(() => rm(scratch, { recursive: true, force: true }));

const dependent = join(scratch, "a project");
const packageDir = join(dependent, "node_modules/trialrun");
const trialrun = installedAt(join(dependent, "node_modules/.bin/trialrun"), scratch);

beforeAll(async () => {
  const clone = join(scratch, "clone");
  await commitWorkingTree(clone);
  await mkdir(dependent);
  await asUser({ cwd: clone })`npm pack --pack-destination ${dependent}`;
  await rm(clone, { recursive: true });
  const [tarball] = await readdir(dependent);
  await writeFile(join(dependent, "package.json"), "{}");
  const emptyCache = join(scratch, "npm-cache");
  await asUser({ cwd: dependent })`npm install --save-dev --offline --cache ${emptyCache} ./${tarball}`;
});

test("a fresh clone's tarball, installed with no network, finds a bug in another repository", () =>
  expectToFindPlantedBug(trialrun));

test("it holds the command and the licences of what is bundled, and nothing that only pods run", async () => {
  expect(await readdir(join(packageDir, "dist"))).toEqual(["THIRD-PARTY-NOTICES.txt", "bundles", "cli"]);
  const { dependencies } = JSON.parse(await readFile(join(packageDir, "package.json"), "utf8"));
  expect(Object.keys(dependencies), "A library that can be bundled is a devDependency").toEqual([
    "@vscode/tree-sitter-wasm",
    "playwright-core",
    "web-tree-sitter",
  ]);
  const notices = await readFile(join(packageDir, "dist/THIRD-PARTY-NOTICES.txt"), "utf8");
  expect(notices).toMatch(/^commander \S+ \(MIT\)\n\n[^-]*Copyright/m);
});

test("in a project that depends on it, init names the package's schema", async () => {
  const project = await createProject({ "index.html": "<h1>Hi</h1>", ".gitignore": "node_modules" });
  await symlink(dirname(packageDir), join(project.dir, "node_modules"));
  await trialrun(["init", project.dir]);
  const [, schema] = /^# yaml-language-server: \$schema=(\.\/.*)/.exec(
    await readFile(join(project.dir, "trialrun.yaml"), "utf8"),
  );
  expect(JSON.parse(await readFile(join(project.dir, schema), "utf8")).title).toBe("trialrun.yaml");
});
