import { setTimeout as sleep } from "node:timers/promises";

export async function waitUntil(what: string, holds: () => boolean | Promise<boolean>, seconds = 180): Promise<void> {
  const deadline = Date.now() + seconds * 1000;
  while (!(await holds())) {
    if (Date.now() > deadline) throw new Error(`Gave up after ${seconds} s of waiting until ${what}.`);
    await sleep(300);
  }
}
