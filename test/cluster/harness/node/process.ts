import { spawn } from "node:child_process";
import { closeSync, existsSync, mkdirSync, openSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { stateDir } from "../paths.ts";
import { waitUntil } from "../wait.ts";
import { logDir, nodeDir, nodeEnv } from "./layout.ts";

const launchLog = join(logDir, "launch.log");
const launcherPidFile = join(stateDir, "launcher.pid");

function read(file: string): string {
  try {
    return readFileSync(file, "utf8");
  } catch {
    return "";
  }
}

/** A PID file can outlive its process, so the number counts only while it still names our launcher. */
function launcherPid(): number | undefined {
  const pid = Number(read(launcherPidFile));
  return read(`/proc/${pid}/cmdline`).includes("/harness/node/launch.sh") ? pid : undefined;
}

export function isNodeRunning(): boolean {
  return launcherPid() !== undefined;
}

/** Returns when the API server answers. The node outlives this process. */
export async function startNode(): Promise<void> {
  mkdirSync(logDir, { recursive: true });
  const log = openSync(launchLog, "w");
  const launcher = spawn(join(nodeDir, "launch.sh"), {
    cwd: stateDir,
    env: nodeEnv,
    detached: true,
    stdio: ["ignore", log, log],
  });
  closeSync(log);
  launcher.unref();
  writeFileSync(launcherPidFile, `${launcher.pid}`);

  await waitUntil(`the node has booted (see ${logDir})`, () => {
    if (launcher.exitCode !== null) throw new Error(`The node stopped while booting:\n${read(launchLog)}`);
    return existsSync(join(stateDir, "booted"));
  });
}

export async function stopNode(): Promise<void> {
  const pid = launcherPid();
  if (pid === undefined) return;
  process.kill(pid, "SIGTERM");
  await waitUntil("the node has stopped", () => !isNodeRunning());
}

export async function runInNode(...command: string[]): Promise<string> {
  if (!isNodeRunning()) throw new Error("The node is not running.");
  const enter = ["--target", read(join(stateDir, "init.pid")).trim(), "--net", "--mount", "--pid", "--uts"];
  return (await execa("nsenter", [...enter, ...command], { env: nodeEnv, extendEnv: false })).stdout;
}
