import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { reportSchema } from "../../crds/report.ts";
import { cli, configWith, createProject, serverSource, temporaryFolder } from "./project.ts";

const routes = { "GET /total": "json({ total: 3 });", "GET /name": 'json({ name: "Ada" });' };
const workflows = [
  { name: "total", steps: [{ request: "GET /total", expect: { json: { total: 3 } } }] },
  { name: "name", steps: [{ request: "GET /name", expect: { json: { name: "Ada" } } }] },
];

export const shopConfig = { ...configWith([]), workflows };

/** The shop with a feature, so that mending it does not undo the change. */
export const shopSource = (changes = {}) => serverSource({ ...routes, ...changes }, "state.version = 2;");

export const bugs = {
  total: { "GET /total": "json({ total: state.cart.total });" },
  name: { "GET /name": 'json({ name: "Bob" });' },
};

/** A shop on main, and a branch that is checked out. */
export const createShop = () => createProject({ "server.js": serverSource(routes), "trialrun.yaml": shopConfig });

/**
 * A command that does one thing in each round, and the last from then on: it writes `files`, and then runs `shell`.
 * `calls` gives what it was handed.
 */
export async function scriptedFixer(...rounds: { files?: Record<string, string | object>; shell?: string }[]) {
  const dir = await temporaryFolder();
  const [script, log] = [join(dir, "fixer.cjs"), join(dir, "calls.jsonl")];
  await writeFile(log, "");
  await writeFile(
    script,
    `const fs = require("node:fs");
const { TRIALRUN_ROUND, TRIALRUN_FINDINGS, TRIALRUN_REPORT } = process.env;
const read = (file) => fs.readFileSync(file, "utf8");
const call = { cwd: process.cwd(), input: read(0), findings: read(TRIALRUN_FINDINGS), report: JSON.parse(read(TRIALRUN_REPORT)) };
fs.appendFileSync(${JSON.stringify(log)}, JSON.stringify(call) + "\\n");
const rounds = ${JSON.stringify(rounds)};
const { files = {}, shell } = rounds[TRIALRUN_ROUND - 1] ?? rounds.at(-1);
for (const [name, content] of Object.entries(files)) fs.writeFileSync(name, typeof content === "string" ? content : JSON.stringify(content));
if (shell) process.exitCode = require("node:child_process").spawnSync(shell, { shell: true, stdio: "inherit" }).status;
`,
  );
  const calls = async () =>
    (await readFile(log, "utf8"))
      .split("\n")
      .filter(Boolean)
      .map((line) => JSON.parse(line));
  return { command: `node ${script}`, calls };
}

export const withoutGitSettings = { GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" };

/** `trialrun loop --json`, with its report held to its schema. */
export async function loopOn(dir, command, args = [], env = {}) {
  const out = args.includes("--out") ? [] : ["--out", await temporaryFolder()];
  const ended = await cli(["loop", dir, "--fix-with", command, "--json", ...out, ...args], {
    env: { ...withoutGitSettings, ...env },
  });
  if (!ended.stdout) throw new Error(`The CLI printed no result:\n${ended.stderr}`);
  const result = JSON.parse(ended.stdout);
  if (result.report) reportSchema.parse(result.report);
  return { ...ended, result };
}
