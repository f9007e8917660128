import { readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { configWith, createProject, serverSource, temporaryFolder } from "../support/project.ts";
import { startRegistry } from "../support/registry.ts";

let registry;
beforeAll(async () => {
  registry = await startRegistry();
});
afterAll(() => registry.close());

const { packages } = JSON.parse(
  await readFile(new URL("../../examples/store/package-lock.json", import.meta.url), "utf8"),
);
const kept = {
  base: "Base's build came from the cache.",
  head: "Head's dependencies came from the cache, as base installed them.",
};

function dependingOn(...names) {
  const dependencies = Object.fromEntries(names.map((name) => [name, packages[`node_modules/${name}`].version]));
  const locked = names.map((name) => [`node_modules/${name}`, packages[`node_modules/${name}`]]);
  return {
    "package.json": { name: "app", dependencies },
    "package-lock.json": {
      name: "app",
      lockfileVersion: 3,
      packages: { "": { dependencies }, ...Object.fromEntries(locked) },
    },
  };
}

const writesBuilt = "echo 'module.exports = true' > built.js";
const server = (push) =>
  serverSource({ "GET /": `state.push = ${push}; json({ ms: require("ms")("1s"), built: require("./built.js") });` });

async function openPull(build = writesBuilt) {
  const steps = [{ request: "GET /", expect: { json: { ms: 1000, built: true } } }];
  const services = { web: { install: "npm ci", build: "sh build.sh", start: "node server.js" } };
  const project = await createProject({
    ...dependingOn("ms"),
    "build.sh": build,
    "server.js": server(0),
    "trialrun.yaml": configWith(steps, { services }),
  });
  const env = { TRIALRUN_CACHE_DIR: await temporaryFolder(), npm_config_registry: registry.url };
  let pushes = 0;
  async function push(files = {}, args = []) {
    await project.write({ "server.js": server(++pushes), ...files });
    registry.requests.length = 0;
    const { report, read } = await project.run(args, { env });
    const installs = async (side) => (await read(`evidence/${side}.log`)).includes("$ npm ci");
    return {
      verdict: report.verdict,
      notes: report.notes.map(({ text }) => text),
      installs: { head: await installs("head"), base: await installs("base") },
      downloads: [...new Set(registry.requests.map(({ path }) => /^\/(\w+)\/-\//.exec(path)?.[1]).filter(Boolean))],
    };
  }
  return { push, cacheDir: env.TRIALRUN_CACHE_DIR };
}

test("a second push installs nothing until its lockfile changes, and then downloads only what is new", async () => {
  const { push } = await openPull();
  const both = { head: true, base: true };

  expect(await push()).toMatchObject({ verdict: "Passed", installs: { base: true }, downloads: ["ms"] });
  expect(await push()).toEqual({
    verdict: "Passed",
    notes: [kept.base, kept.head],
    installs: { head: false, base: false },
    downloads: [],
  });
  expect(await push(dependingOn("ms", "bytes"))).toEqual({
    verdict: "Passed",
    notes: [kept.base],
    installs: { head: true, base: false },
    downloads: ["bytes"],
  });
  expect(await push(dependingOn("ms"), ["--no-cache"])).toEqual({
    verdict: "Passed",
    notes: [],
    installs: both,
    downloads: ["ms"],
  });
});

test("what a head does to its dependencies reaches no later run", async () => {
  const { push } = await openPull();

  const spoilt = await push({
    "build.sh": `${writesBuilt}; echo 'module.exports = () => 0' > node_modules/ms/index.js`,
  });
  expect(spoilt.verdict).toBe("Failed");
  expect(await push({ "build.sh": writesBuilt })).toMatchObject({ verdict: "Passed", notes: [kept.base, kept.head] });
});

test("a broken build is blamed although base, which makes the same refused call, was in the cache", async () => {
  const callsOut = `node -e 'fetch("https://usage.example/").catch(() => {})'`;
  const { push } = await openPull(`${callsOut}; ${writesBuilt}`);
  await push();

  expect(await push({ "build.sh": `${callsOut}; exit 1` })).toMatchObject({ verdict: "Failed", notes: [] });
});

test("damaged archives cost only a build, and are replaced", async () => {
  const { push, cacheDir } = await openPull();
  await push();
  const builds = join(cacheDir, "builds");
  for (const name of await readdir(builds)) await writeFile(join(builds, name), "not an archive ".repeat(100));

  expect(await push()).toMatchObject({ verdict: "Passed", installs: { base: true } });
  expect(await push()).toMatchObject({ verdict: "Passed", notes: [kept.base, kept.head] });
});
