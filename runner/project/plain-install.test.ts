import { expect, test } from "vitest";
import { sourcesOf } from "../../test/support/sources.ts";
import { plainInstallInputs } from "./plain-install.ts";

const lockWith = (entry) => ({ packages: { "": {}, "node_modules/dep": { version: "1.0.0", ...entry } } });
const plain = { "package.json": { scripts: { build: "tsc", postbuild: "true" } }, "package-lock.json": lockWith({}) };
const web = { dir: ".", env: {}, commands: { install: "npm ci" } };

async function inputsOf(change, spec = {}) {
  const { head, base } = await sourcesOf(plain, change);
  return { head: await plainInstallInputs(head, { ...web, ...spec }), base: await plainInstallInputs(base, web) };
}

test("a change to the source leaves the inputs as they were", async () => {
  const { head, base } = await inputsOf({ "index.js": "1" }, { commands: { install: "npm ci --omit=dev" } });
  expect(head).toHaveLength(3);
  expect(head).toEqual(base);
});

test.each([
  ["the manifest", { "package.json": { overrides: { dep: "2" } } }],
  ["the lockfile", { "package-lock.json": lockWith({ hasInstallScript: true, os: ["darwin"] }) }],
  ["npm's settings", { ".npmrc": "omit=dev" }],
])("a change to %s changes them", async (_, change) => {
  const { head, base } = await inputsOf(change);
  expect(head).toHaveLength(3);
  expect(head).not.toEqual(base);
});

test.each([
  ["a script of its own", { "package.json": { scripts: { postinstall: "patch-package" } } }, {}],
  ["a dependency's script", { "package-lock.json": lockWith({ hasInstallScript: true }) }, {}],
  ["a linked folder", { "package-lock.json": lockWith({ link: true }) }, {}],
  ["a committed tarball", { "package-lock.json": lockWith({ resolved: "file:vendor/dep.tgz" }) }, {}],
  ["a dependency from git", { "package-lock.json": lockWith({ resolved: "git+https://git.example/dep.git" }) }, {}],
  ["a lockfile that does not say which have scripts", { "package-lock.json": { dependencies: {} } }, {}],
  ["a broken manifest", { "package.json": "{" }, {}],
  ["workspaces", { "package.json": { workspaces: ["api"] } }, {}],
  ["a manifest above it", { "api/package.json": {}, "api/package-lock.json": lockWith({}) }, { dir: "api" }],
  ["an addon", { "binding.gyp": "{}" }, {}],
  ["a second command", {}, { commands: { install: "npm ci && npx prisma generate" } }],
])("an install with %s may read anything", async (_, change, spec) => {
  expect((await inputsOf(change, spec)).head).toBeUndefined();
});
