import { symlink, writeFile } from "node:fs/promises";
import { delimiter, join } from "node:path";
import { expect, test } from "vitest";
import which from "which";
import { cli, temporaryFolder } from "../support/project.ts";

async function doctor(env = {}) {
  const { exitCode, stdout, leftovers } = await cli(["doctor", "--json"], { env });
  const { verdict, checks } = JSON.parse(stdout);
  return { exitCode, verdict, leftovers, ...Object.fromEntries(checks.map((check) => [check.name, check])) };
}

async function folderOfScripts(scripts: Record<string, string>) {
  const dir = await temporaryFolder();
  for (const [name, text] of Object.entries(scripts)) {
    await writeFile(join(dir, name), `#!/bin/sh\n${text}\n`, { mode: 0o755 });
  }
  return dir;
}

const outcome = (status: string, seen: string) => ({
  status,
  seen: expect.stringContaining(seen),
  cure: expect.stringMatching(/\w/),
});

test("the machine that runs these tests is fit, and nothing is left on it", async () => {
  expect(await doctor()).toMatchObject({
    exitCode: 0,
    verdict: "fit",
    leftovers: [],
    chromium: { status: "ok" },
    bubblewrap: { status: "ok" },
  });
});

test("each part that is missing is named, with its cure", async () => {
  const PATH = await temporaryFolder();
  await symlink(await which("sh"), join(PATH, "sh"));
  const env = { PATH, TRIALRUN_CHROMIUM: join(PATH, "chromium"), TRIALRUN_MODEL: "small", OPENAI_BASE_URL: "nowhere" };
  expect(await doctor(env)).toMatchObject({
    exitCode: 1,
    verdict: "unfit",
    node: { status: "ok" },
    git: outcome("failure", "not on PATH"),
    chromium: outcome("failure", "does not exist"),
    bubblewrap: outcome("failure", "not installed"),
    model: outcome("failure", "OPENAI_BASE_URL must be an address"),
  });
});

test("programs that are there but do not do their job are found out", async () => {
  const dir = await folderOfScripts({
    git: "echo git version 2.20.1",
    chromium: "echo 'libnss3.so: cannot open shared object file' >&2; exit 127",
    // It runs the command, and confines nothing.
    bwrap: 'while [ $# -gt 0 ] && [ "$1" != --chdir ]; do shift; done; [ $# = 0 ] || { shift 2; exec "$@"; }',
  });
  expect(
    await doctor({ PATH: dir + delimiter + process.env.PATH, TRIALRUN_CHROMIUM: join(dir, "chromium") }),
  ).toMatchObject({
    exitCode: 1,
    git: outcome("warning", "2.20.1"),
    chromium: outcome("failure", "libnss3.so"),
    bubblewrap: outcome("failure", "reached your files and network"),
  });
});

test("a temporary folder that cannot be used fails, and what depends on it does not decide", async () => {
  const TMPDIR = join(await temporaryFolder(), "missing");
  const { exitCode, stdout } = await cli(["doctor"], { env: { TMPDIR } });
  expect(stdout).toMatch(/^failure +temporary-folder .*\n +Set TMPDIR/m);
  expect(stdout).toMatch(/^undecided +bubblewrap/m);
  expect(stdout).toMatch(/This machine is not fit: \d checks? failed\.$/);
  expect(exitCode).toBe(1);
});

test("a cluster that does not answer is one failure, and what kubectl says stays text", async () => {
  const PATH = await folderOfScripts({ kubectl: String.raw`printf '\033[2Jconnection refused\n' >&2; exit 1` });
  const { exitCode, stdout } = await cli(["doctor", "--cluster"], { env: { PATH } });
  expect(stdout).toMatch(/^failure +reachable +kubectl failed: connection refused\n.*\n\n.*1 check failed\.$/);
  expect(exitCode).toBe(1);
});

test.for([
  [["--image", "node:24"], "needs --cluster"],
  [["--cluster", "--image", "two words"], "must be an image reference"],
  [["--cluster"], "needs kubectl"],
] as const)("doctor %j is bad usage here", async ([args, complaint]) => {
  const { exitCode, stderr } = await cli(["doctor", ...args], { env: { PATH: await temporaryFolder() } });
  expect(stderr).toContain(complaint);
  expect(exitCode).toBe(3);
});
