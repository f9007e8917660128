import { createRequire } from "node:module";
import { execa } from "execa";
import semver from "semver";
import type { PresetName } from "../../../crds/config.ts";
import { missingProgramCode, programFinder } from "../../../runner/project/presets/preset.ts";
import { toolchainPath } from "../../../runner/sandbox/local/toolchain-mounts.ts";
import { failure, type Outcome, ok, warning } from "../check.ts";

const { engines } = createRequire(import.meta.url)("#package") as { engines: { node: string } };

/** The first with `git add --sparse`, which a sparse checkout needs. */
const oldestGit = "2.34.0";

/** One program of each inner list is needed. */
type Needs = string[][];

const toolchains: Record<string, Needs> = { Node: [["npm"]], Python: [["python3"]], Go: [["go"]] };

const mysqlLike = [
  ["mariadbd", "mysqld"],
  ["mariadb", "mysql"],
];
const presetPrograms: Record<PresetName, Needs> = {
  postgres: [["postgres"]],
  mysql: mysqlLike,
  mariadb: mysqlLike,
  redis: [
    ["redis-server", "valkey-server"],
    ["redis-cli", "valkey-cli"],
  ],
  mongodb: [["mongod"]],
};

export const node = (version: string): Outcome =>
  semver.satisfies(version, engines.node, { includePrerelease: true })
    ? ok(`Node ${version}`)
    : failure(`Node ${version} is too old.`, `Install Node ${engines.node}.`);

export async function git(): Promise<Outcome> {
  const { failed, code, stdout, stderr } = await execa("git", ["--version"], { reject: false, timeout: 30_000 });
  const version = semver.coerce(stdout);
  if (code === "ENOENT") return failure("git is not on PATH.", "Install git.");
  if (failed || !version) return failure(`git does not work: ${stderr || stdout}`, "Install git again.");
  return semver.gte(version, oldestGit)
    ? ok(`git ${version}`)
    : warning(`git ${version} is too old for some checkouts.`, `Install git ${oldestGit} or later.`);
}

export const packageManagers = () =>
  survey(toolchains, "Install those that your projects need. pnpm and yarn are fetched with npm.");

export const presets = () =>
  survey(presetPrograms, "Install the servers that your projects name as presets, or run with --cluster.");

async function survey(needsOf: Record<string, Needs>, cure: string): Promise<Outcome> {
  const lacking: string[] = [];
  for (const [user, needs] of Object.entries(needsOf)) {
    const found = await Promise.all(needs.map(isAnyInstalled));
    const missing = needs.find((_, index) => !found[index]);
    if (missing) lacking.push(`${missing.join(" or ")} (for ${user})`);
  }
  return lacking.length > 0 ? warning(`Not found: ${lacking.join(", ")}.`, cure) : ok(Object.keys(needsOf).join(", "));
}

/** Looks where a side would. */
async function isAnyInstalled(programs: string[]): Promise<boolean> {
  const args = ["-c", `${programFinder}\nprogram "$@"`, "sh", ...programs];
  const search = await execa("/bin/sh", args, { env: { PATH: toolchainPath() }, reject: false });
  if (search.failed && search.exitCode !== missingProgramCode) throw search;
  return !search.failed;
}
