import { mkdir, rm, stat, utimes } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { ifMissing } from "../../lib/files.ts";

/** A holder renews its lock, so one that is older belongs to a process that died. */
const staleMs = 15_000;
const retryMs = 20;

/** Runs `work` while no other caller, in any process, does so for `path`. Its folder must exist. */
export async function whileLocked<T>(path: string, work: () => Promise<T>): Promise<T> {
  const lock = `${path}.lock`;
  while (!(await take(lock))) {
    if (await isStale(lock)) await breakOpen(lock);
    await sleep(retryMs);
  }
  const renewal = setInterval(() => utimes(lock, new Date(), new Date()).catch(() => {}), staleMs / 5);
  try {
    return await work();
  } finally {
    clearInterval(renewal);
    await release(lock);
  }
}

/** Under a lock of its own, or one waiter could remove the lock that another has just taken. */
async function breakOpen(lock: string): Promise<void> {
  const turn = `${lock}.break`;
  if (await take(turn)) {
    if (await isStale(lock)) await release(lock);
    await release(turn);
  } else if (await isStale(turn)) await release(turn);
}

const take = (lock: string) =>
  mkdir(lock).then(
    () => true,
    (error) => (error.code === "EEXIST" ? false : Promise.reject(error)),
  );

const release = (lock: string) => rm(lock, { recursive: true, force: true });

const isStale = (lock: string) =>
  stat(lock).then(({ mtimeMs }) => Math.abs(Date.now() - mtimeMs) > staleMs, ifMissing(false));
