import { readFileSync } from "node:fs";
import { execa } from "execa";
import { cliPath } from "../cli.ts";

export interface Cost {
  ms: number;
  cpuMs: number;
  /** The most that the peaks of the processes that were alive at one time came to. */
  peakMiB: number;
}

const sampleMs = 50;
const msPerTick = 10;

/** Runs `trialrun graph callers` on the working tree. It needs Linux's /proc. */
export async function askCallers(
  subject: string,
  dir: string,
  cacheDir: string,
): Promise<Cost & { skipped: string[] }> {
  const [startedAt, cpuBefore] = [performance.now(), cpuOfChildren()];
  const command = execa(process.execPath, [cliPath, "graph", "callers", subject, dir, "--json"], {
    env: { TRIALRUN_CACHE_DIR: cacheDir },
  });
  let peakMiB = 0;
  const sampler = setInterval(() => {
    peakMiB = Math.max(peakMiB, peakOfTree(String(command.pid)));
  }, sampleMs);
  const { stdout } = await command.finally(() => clearInterval(sampler));
  const cost = { ms: performance.now() - startedAt, cpuMs: cpuOfChildren() - cpuBefore, peakMiB };
  if (peakMiB === 0) throw new Error("/proc told nothing of the command's memory.");
  const { skipped } = JSON.parse(stdout) as { skipped: { path: string }[] };
  return { ...cost, skipped: skipped.map(({ path }) => path) };
}

/** Of those that have ended, with their own. */
function cpuOfChildren(): number {
  const fields = readFileSync("/proc/self/stat", "utf8").replace(/.*\) /, "").split(" ");
  return msPerTick * (Number(fields[13]) + Number(fields[14]));
}

function peakOfTree(pid: string): number {
  try {
    const ownKiB = Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1] ?? 0);
    const children = readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8");
    return (children.match(/\d+/g) ?? []).reduce((sum, child) => sum + peakOfTree(child), ownKiB / 1024);
  } catch {
    // It has just ended.
    return 0;
  }
}
