import { describe, expect, test } from "vitest";
import { confirm } from "./confirm.ts";
import { fisher } from "./statistics.ts";

function seeded(seed) {
  let state = seed;
  return () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
}

const options = { baseMayBeBlocked: false, hasTimeLeft: () => true };
const atRates = (rates, random) =>
  confirm({ ...options, replay: async (side) => (random() < rates[side] ? "failed" : "passed") });

async function shareIntroduced(rates, runs, random) {
  let introduced = 0;
  for (let run = 0; run < runs; run += 1)
    introduced += Number((await atRates(rates, random)).attribution === "introduced");
  return introduced / runs;
}

describe("a steady failure", () => {
  test.each([
    ["introduced", { head: 1, base: 0 }, { head: { failed: 5, total: 5 }, base: { failed: 0, total: 5 } }],
    ["fixed", { head: 0, base: 1 }, { head: { failed: 0, total: 5 }, base: { failed: 5, total: 5 } }],
    ["preexisting", { head: 1, base: 1 }, { head: { failed: 2, total: 2 }, base: { failed: 2, total: 2 } }],
    ["flaky", { head: 0, base: 0 }, { head: { failed: 0, total: 5 }, base: { failed: 0, total: 5 } }],
  ])("is %s at rates %j", async (attribution, rates, replays) => {
    expect(await atRates(rates, seeded(1))).toEqual({ attribution, replays });
  });
});

test("a flake that strikes both sides alike is blamed less than once in 200, at every rate from 1% to 99%", async () => {
  const random = seeded(2026);
  const shares = [];
  for (let percent = 1; percent <= 99; percent += 1) {
    shares.push(await shareIntroduced({ head: percent / 100, base: percent / 100 }, 3000, random));
  }
  expect(Math.max(...shares)).toBeLessThan(1 / 200);
  // Were it never blamed at all, the simulation would not be reaching the cases that the bound is about.
  expect(Math.max(...shares)).toBeGreaterThan(0);
});

test("a failure that head has only most of the time is still caught", async () => {
  expect(await shareIntroduced({ head: 0.7, base: 0 }, 500, seeded(7))).toBeGreaterThan(0.95);
});

test("sides take turns to go first", async () => {
  const order = [];
  await confirm({ ...options, replay: async (side) => (order.push(side) && side === "head" ? "failed" : "passed") });
  expect(order.slice(0, 4)).toEqual(["head", "base", "base", "head"]);
});

test("a blocked replay on base counts as a pass only for steps that only head has", async () => {
  const replay = async (side) => (side === "head" ? "failed" : "blocked");
  expect(await confirm({ ...options, replay })).toMatchObject({ attribution: "unattributed", stoppedBy: "blocked" });
  expect(await confirm({ ...options, replay, baseMayBeBlocked: true })).toMatchObject({ attribution: "introduced" });
});

test("when time runs out, nothing is blamed", async () => {
  let pairs = 3;
  const result = await confirm({
    ...options,
    hasTimeLeft: () => pairs-- > 0,
    replay: async (side) => (side === "head" ? "failed" : "passed"),
  });
  expect(result).toMatchObject({
    attribution: "flaky",
    stoppedBy: "budget",
    replays: { head: { failed: 3, total: 3 } },
  });
});

test("the exact test agrees with the hypergeometric values", () => {
  expect(fisher(4, 0, 4)).toBeCloseTo(1 / 70);
  expect(fisher(3, 1, 4)).toBeCloseTo(17 / 70);
});
