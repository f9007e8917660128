import { readdirSync, readFileSync, readlinkSync } from "node:fs";

/** Processes come and go while /proc is read, and some systems have none. */
function orElse<T>(fallback: T, read: () => T): T {
  try {
    return read();
  } catch {
    return fallback;
  }
}

/** Finds processes by a piece of their environment, which even a daemon that left its group inherits. */
export function processesMarked(marker: string): number[] {
  return orElse([], () => readdirSync("/proc"))
    .filter((name) => /^\d+$/.test(name))
    .filter((pid) => orElse("", () => readFileSync(`/proc/${pid}/environ`, "latin1")).includes(marker))
    .map(Number);
}

export function portsListenedOn(pids: number[]): number[] {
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
    .filter((columns) => columns[3] === listening && held.has(`socket:[${columns[9]}]`))
    .map((columns) => Number.parseInt(columns[1]?.split(":")[1] ?? "", 16));
  return [...new Set(ports)].sort((a, b) => a - b);
}
