import { mkdir, mkdtemp, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { execa } from "execa";
import { onTestFinished } from "vitest";
import { stringify } from "yaml";
import { reportSchema } from "../../crds/report.ts";

export const cliPath = fileURLToPath(new URL("../../dist/cli/main.js", import.meta.url));

export async function temporaryFolder() {
  const dir = await mkdtemp(join(tmpdir(), "test-"));
  onTestFinished(() => rm(dir, { recursive: true, force: true }));
  return dir;
}

/**
 * Starts the built CLI with a temporary folder of its own, so that a test can see what it leaves behind. It remembers
 * nothing of other calls, unless they are given the same XDG_DATA_HOME or TRIALRUN_CACHE_DIR.
 */
export async function startCli(args, { env = {}, cwd = undefined } = {}) {
  const tmp = await temporaryFolder();
  const child = execa(process.execPath, [cliPath, ...args], {
    cwd,
    env: {
      TMPDIR: tmp,
      XDG_DATA_HOME: await temporaryFolder(),
      TRIALRUN_CACHE_DIR: await temporaryFolder(),
      TRIALRUN_MODEL: "",
      ...env,
    },
    reject: false,
  });
  return { child, leftovers: () => readdir(tmp) };
}

export async function cli(args, options = {}) {
  const { child, leftovers } = await startCli(args, options);
  const { exitCode, stdout, stderr } = await child;
  return { exitCode, stdout, stderr, leftovers: await leftovers() };
}

/** `trialrun run --json` on a repository, with the report held to its schema. */
export async function runOn(dir, args = [], options = {}) {
  const out = await temporaryFolder();
  const result = await cli(["run", dir, "--base", "main", "--json", "--out", out, ...args], options);
  if (!result.stdout) throw new Error(`The CLI printed no report:\n${result.stderr}`);
  const report = reportSchema.parse(JSON.parse(result.stdout));
  return { ...result, report, out, read: (path) => readFile(join(out, path), "utf8") };
}

/**
 * A git repository with `base` committed on main and `change` made in the working tree. A file's value is its text,
 * an object to write as YAML or JSON, or null to delete it.
 */
export async function createProject(base, change = {}) {
  const dir = await temporaryFolder();
  const env = { GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" };
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
  const git = async (...args) => (await execa("git", [...identity, ...args], { cwd: dir, env })).stdout;

  async function write(files) {
    for (const [name, content] of Object.entries(files)) {
      const path = join(dir, name);
      await mkdir(dirname(path), { recursive: true });
      const isText = typeof content === "string" || Buffer.isBuffer(content);
      if (content === null) await rm(path);
      else
        await writeFile(path, isText ? content : name.endsWith(".json") ? JSON.stringify(content) : stringify(content));
    }
  }

  async function commit(files = {}) {
    await write(files);
    await git("add", "--all");
    await git("commit", "--quiet", "--allow-empty", "--message", "Change");
    return git("rev-parse", "HEAD");
  }

  await git("init", "--quiet", "--initial-branch", "main");
  await commit(base);
  await git("checkout", "--quiet", "-b", "change");
  await write(change);
  return { dir, git, write, commit, run: (args = [], options = {}) => runOn(dir, args, options) };
}

/**
 * The source of a server with no dependencies. `routes` maps "METHOD /path" to a handler's body, which has `request`,
 * `response`, `url`, `body` (parsed JSON), `fs`, `state`, `json(value, status)` and `html(text)`.
 */
export function serverSource(routes, prelude = "") {
  const handlers = Object.entries(routes).map(
    ([route, code]) =>
      `  ${JSON.stringify(route)}: async ({ request, response, url, body, json, html }) => {\n    ${code}\n  },`,
  );
  return `const fs = require("node:fs");
const state = {};
${prelude}
const routes = {
${handlers.join("\n")}
};
require("node:http").createServer(async (request, response) => {
  const url = new URL(request.url, "http://localhost");
  const reply = (status, type, text) => response.writeHead(status, { "content-type": type }).end(text);
  const json = (value, status = 200) => reply(status, "application/json", JSON.stringify(value));
  const html = (text) => reply(200, "text/html; charset=utf-8", "<!doctype html>" + text);
  let text = "";
  for await (const chunk of request) text += chunk;
  const body = /json/.test(request.headers["content-type"]) ? JSON.parse(text) : text;
  const handle = routes[request.method + " " + url.pathname] ?? (async () => json({ error: "not found" }, 404));
  handle({ request, response, url, body, json, html }).catch((error) => {
    console.error(error);
    json({ error: "internal" }, 500);
  });
}).listen(process.env.PORT, "localhost");
`;
}

/** A config for `serverSource` in server.js, with one workflow of these steps. The watch, shrinking and explorers are off. */
export function configWith(steps, { timeouts = {}, ...more } = {}) {
  return {
    services: { web: { start: "node server.js" } },
    workflows: [{ name: "main", steps }],
    timeouts: { watch: "0", shrink: "0", explore: "0", ...timeouts },
    ...more,
  };
}
