import { readdirSync, readFileSync, readlinkSync } from "node:fs";

export const markerName = "TRIALRUN_PROCESS";

/** Processes come and go while /proc is read, and some systems have none. */
function orElse<T>(fallback: T, read: () => T): T {
  try {
    return read();
  } catch {
    return fallback;
  }
}

/**
 * Finds processes by a piece of their environment, which even a daemon that left its group inherits, and their
 * offspring. A daemon that sets its title wipes the mark: `withStrays` takes every orphan with no mark at all, which is
 * safe only in a PID namespace of the side's own. The mark of one that became another user cannot be read, so it must be `known`.
 */
export function processesMarked(marker: string, withStrays = false, known: number[] = []): number[] {
  const all = orElse([], () => readdirSync("/proc"))
    .filter((name) => /^\d+$/.test(name) && Number(name) !== process.pid)
    .map((name) => {
      const read = (file: string) => orElse("", () => readFileSync(`/proc/${name}/${file}`, "latin1"));
      const [state = "Z", parent] = read("stat")
        .replace(/^.*\) /s, "")
        .split(" ");
      return { pid: Number(name), parent: Number(parent), isAlive: /^[^Z]/.test(state), env: read("environ") };
    })
    .filter(({ isAlive }) => isAlive);
  const isStray = ({ parent, env }: (typeof all)[number]) => parent === 1 && !env.includes(`${markerName}=`);
  const found = new Set(
    all
      .filter((one) => one.env.includes(marker) || known.includes(one.pid) || (withStrays && isStray(one)))
      .map(({ pid }) => pid),
  );
  for (const pid of found) for (const one of all) if (one.parent === pid) found.add(one.pid);
  return [...found];
}

/** With `others`, the ports of all processes but these. */
export function portsListenedOn(pids: number[], others = false): number[] {
  const held = new Set(
    pids.flatMap((pid) =>
      orElse([], () => readdirSync(`/proc/${pid}/fd`)).map((fd) =>
        orElse("", () => readlinkSync(`/proc/${pid}/fd/${fd}`)),
      ),
    ),
  );
  const listening = "0A";
  const ports = ["tcp", "tcp6"]
    .flatMap((table) => orElse("", () => readFileSync(`/proc/net/${table}`, "utf8")).split("\n"))
    .map((row) => row.trim().split(/\s+/))
    .filter((columns) => columns[3] === listening && held.has(`socket:[${columns[9]}]`) !== others)
    .map((columns) => Number.parseInt(columns[1]?.split(":")[1] ?? "", 16));
  return [...new Set(ports)].sort((a, b) => a - b);
}
