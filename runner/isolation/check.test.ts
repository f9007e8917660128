import { expect, test } from "vitest";
import { checkIsolation } from "./check.ts";

/** Gives these answers in turn, and then the last one for good. */
const answers =
  (...list) =>
  async () =>
    list.length > 1 ? list.shift() : list[0];

test.each([
  ["enforced", "the canary is up and out of reach", [false], [true], 60_000],
  ["enforced", "the policy takes hold a moment after the pod starts", [true, true, false], [true], 60_000],
  ["notEnforced", "the canary can be reached", [true], [true], 0],
  ["notEnforced", "a connection fails only now and then", [false, false, true], [true], 0],
  ["undecided", "the canary is down, so failing to reach it proves nothing", [false], [false], 0],
  ["undecided", "the canary goes down during the check", [false], [true, true, false], 0],
])("is %s when %s", async (result, _, reaches, isUp, patienceMs) => {
  expect(await checkIsolation({ reachesCanary: answers(...reaches), canaryIsUp: answers(...isUp) }, patienceMs)).toBe(
    result,
  );
});
