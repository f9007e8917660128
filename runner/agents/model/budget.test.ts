import { expect, onTestFinished, test, vi } from "vitest";
import { Budget } from "./budget.ts";

const budgetOf = (allowance = {}, run = new AbortController()) =>
  new Budget({ tokens: 1000, steps: 2, ms: 60_000, ...allowance }, run.signal);
const never = new Promise(() => undefined);

test("calls made together cannot overspend, and give back what they did not use", () => {
  const budget = budgetOf();
  const settle = budget.reserve(100, 500);
  expect(() => budget.reserve(100, 500)).toThrow("agents.tokens gives more");
  settle({ input: 120, output: 30 });
  budget.reserve(100, 500)({ input: 100, output: 10 });
  expect(budget.usage).toEqual({ calls: 2, inputTokens: 220, outputTokens: 40, steps: 0 });
});

test("a first share draws on the whole, and leaves the rest", () => {
  const whole = budgetOf();
  const share = whole.first(0.5);
  share.reserve(400, 100);
  expect(() => share.reserve(1, 0)).toThrow("tokens for agents ran out");
  whole.reserve(400, 100);
  expect(() => whole.reserve(1, 0)).toThrow("tokens for agents ran out");

  share.takeStep();
  whole.takeStep();
  expect(() => share.takeStep()).toThrow("agents.steps gives more");
});

test("when the time is up, work under way is given up and none begins", async () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const whole = budgetOf();
  const work = whole.first(0.5).within(never);

  vi.advanceTimersByTime(30_000);
  await expect(work).rejects.toThrow("timeouts.agents gives more");
  expect(await whole.within(Promise.resolve("done"))).toBe("done");

  vi.advanceTimersByTime(30_000);
  expect(() => whole.reserve(1, 1)).toThrow("time for agents ran out");
  expect(() => whole.takeStep()).toThrow("time for agents ran out");
  await expect(budgetOf({ ms: -1 }).within(never)).rejects.toThrow("time for agents ran out");
});

test("a cancelled run keeps its own reason", async () => {
  const [run, reason] = [new AbortController(), new Error("superseded")];
  const work = budgetOf({ ms: Infinity }, run).within(never);
  run.abort(reason);
  await expect(work).rejects.toBe(reason);
});
