import { expect, test } from "vitest";
import { Jobs } from "./jobs.ts";

const watching = (ms = 60_000, onProgress = () => {}) => ({ ms, signal: new AbortController().signal, onProgress });

/** Work that ends when it is told to, or throws when it is cancelled. */
function gated(text, log = []) {
  let finish;
  const finished = new Promise((resolve) => (finish = resolve));
  const work = async ({ signal, display }) => {
    log.push(text);
    await Promise.race([finished, new Promise((_, fail) => signal.addEventListener("abort", fail))]);
    display.show({ state: "done", message: `${text} is done` });
    return { text };
  };
  return { work, finish };
}

test("a job outlasts its call, tells a later one of its progress, and keeps its answer", async () => {
  const { work, finish } = gated("one");
  const jobs = new Jobs();
  expect(await jobs.start("run", "lane", work).watch(watching(0))).toMatchObject({ job: "run-1" });

  const progress = [];
  const answer = jobs.get("run-1").watch(watching(60_000, (message) => progress.push(message)));
  finish();
  expect(await answer).toEqual({ text: "one" });
  expect(progress).toContain("one is done");
  expect(await jobs.get("run-1").watch(watching(0))).toEqual({ text: "one" });
});

test("a lane keeps its order when a waiting job is cancelled, and holds up no other lane", async () => {
  const log = [];
  const [first, second, third, other] = ["first", "second", "third", "other"].map((text) => gated(text, log));
  const jobs = new Jobs();
  const [, cancelled, last] = [first, second, third].map(({ work }) => jobs.start("run", "lane", work));
  cancelled.cancel();
  await expect(cancelled.watch(watching())).rejects.toThrow("run-2 was cancelled");
  other.finish();
  await jobs.start("graph", "another", other.work).ended;
  expect(log).toEqual(["first", "other"]);

  first.finish();
  third.finish();
  await last.ended;
  expect(log).toEqual(["first", "other", "third"]);
});

test("a job that fails does not stop its lane", async () => {
  const jobs = new Jobs();
  const failing = jobs.start("run", "lane", () => Promise.reject(new Error("no")));
  const next = jobs.start("run", "lane", async () => ({ text: "yes" }));
  await expect(failing.watch(watching())).rejects.toThrow("no");
  expect(await next.watch(watching())).toEqual({ text: "yes" });
});

test("refuses a job past the limit, and any once it is closed", async () => {
  const jobs = new Jobs();
  const start = () => jobs.start("run", "lane", gated("one").work);
  const all = Array.from({ length: 16 }, start);
  expect(start).toThrow(/At most 16 jobs.*run-16/);
  await jobs.close();
  expect(all.filter(({ isOver }) => !isOver)).toEqual([]);
  expect(start).toThrow("shutting down");
});
