import { readdirSync, readFileSync } from "node:fs";

const sampleEveryMs = 100;

/**
 * The most memory that a process and its offspring hold at once until `ended`, in MiB. It counts anonymous pages, since
 * each process would count the pages of a shared program again.
 */
export async function peakMemoryOf(pid: number, ended: Promise<unknown>): Promise<number> {
  let peakKib = 0;
  const sampler = setInterval(() => {
    peakKib = Math.max(peakKib, kibOfTree(String(pid)));
  }, sampleEveryMs);
  await ended.finally(() => clearInterval(sampler));
  if (peakKib === 0) throw new Error("No memory could be read from /proc. This benchmark needs Linux.");
  return peakKib / 1024;
}

function kibOfTree(pid: string): number {
  const own = Number(
    /^RssAnon:\s*(\d+)/m.exec(whileAlive(() => readFileSync(`/proc/${pid}/status`, "utf8")) ?? "")?.[1] ?? 0,
  );
  const children = (whileAlive(() => readdirSync(`/proc/${pid}/task`)) ?? []).flatMap(
    (task) => whileAlive(() => readFileSync(`/proc/${pid}/task/${task}/children`, "utf8"))?.match(/\d+/g) ?? [],
  );
  return children.reduce((sum, child) => sum + kibOfTree(child), own);
}

function whileAlive<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
