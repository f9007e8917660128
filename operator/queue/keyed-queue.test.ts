import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { KeyedQueue, type QueueOptions } from "./keyed-queue.ts";

beforeEach(() => void vi.useFakeTimers({ now: 0 }));
afterEach(() => void vi.useRealTimers());

/** Records each call as "KEY@TIME". */
function queueOf(handle: QueueOptions["handle"], concurrency = 2) {
  const calls: string[] = [];
  const queue = new KeyedQueue({
    concurrency,
    backoff: { firstMs: 100, longestMs: 300 },
    onError() {},
    handle(key) {
      calls.push(`${key}@${Date.now()}`);
      return handle(key);
    },
  });
  return { queue, calls };
}

const taking = (ms: number) => () => new Promise<undefined>((resolve) => setTimeout(() => resolve(undefined), ms));

test("a key that is added while in hand comes once more, afterwards", async () => {
  const { queue, calls } = queueOf(taking(10));
  for (const key of ["a", "a", "a"]) queue.add(key);
  await vi.advanceTimersByTimeAsync(100);
  expect(calls).toEqual(["a@0", "a@10"]);
});

test("keys beyond the concurrency wait their turn", async () => {
  const { queue, calls } = queueOf(taking(10));
  for (const key of ["a", "b", "c"]) queue.add(key);
  await vi.advanceTimersByTimeAsync(100);
  expect(calls).toEqual(["a@0", "b@0", "c@10"]);
});

test("a key comes again when its handler asks, or sooner when it is added", async () => {
  const { queue, calls } = queueOf(async () => 50);
  queue.add("a");
  await vi.advanceTimersByTimeAsync(60);
  queue.add("a");
  await vi.advanceTimersByTimeAsync(60);
  expect(calls).toEqual(["a@0", "a@50", "a@60", "a@110"]);
});

test("failures back off up to the limit, even when each failure adds the key again", async () => {
  const { queue, calls } = queueOf(async (key) => {
    queue.add(key);
    throw new Error("down");
  });
  queue.add("a");
  await vi.advanceTimersByTimeAsync(50);
  queue.add("a");
  await vi.advanceTimersByTimeAsync(850);
  expect(calls).toEqual(["a@0", "a@100", "a@300", "a@600", "a@900"]);
});

test("a success ends the backoff", async () => {
  const handle = vi.fn<QueueOptions["handle"]>().mockRejectedValueOnce(new Error("down")).mockResolvedValue(1000);
  const { queue, calls } = queueOf(handle);
  queue.add("a");
  await vi.advanceTimersByTimeAsync(110);
  queue.add("a");
  await vi.advanceTimersByTimeAsync(0);
  expect(calls).toEqual(["a@0", "a@100", "a@110"]);
});

test("a stopped queue starts nothing more", async () => {
  const { queue, calls } = queueOf(taking(10), 1);
  for (const key of ["a", "b"]) queue.add(key);
  await Promise.all([queue.stop(), vi.advanceTimersByTimeAsync(100)]);
  expect(calls).toEqual(["a@0"]);
});

test("urgent keys do not wait for a crowd, and spare time comes last", async () => {
  const calls: string[] = [];
  const queue = new KeyedQueue({
    concurrency: 1,
    backoff: { firstMs: 100, longestMs: 100 },
    isUrgent: (key) => key === "urgent",
    onError() {},
    handle(key) {
      calls.push(`${key}@${Date.now()}`);
      return taking(10)();
    },
  });
  queue.add("a");
  queue.addForSpareTime("spare");
  for (const key of ["b", "urgent"]) queue.add(key);
  expect(queue.isIdle).toBe(false);
  await vi.advanceTimersByTimeAsync(100);
  expect(calls).toEqual(["a@0", "urgent@0", "b@10", "spare@20"]);
  expect(queue.isIdle).toBe(true);
});

test("a key that is in hand when it is added for spare time still comes when its handler asks", async () => {
  const { queue, calls } = queueOf((key) => taking(10)().then(() => (key === "live" ? 5 : undefined)), 2);
  queue.add("live");
  for (const key of ["a", "b", "c", "live"]) queue.addForSpareTime(key);
  await vi.advanceTimersByTimeAsync(20);
  expect(calls).toEqual(["live@0", "a@10", "live@15"]);
});
