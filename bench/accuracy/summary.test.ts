import { expect, test } from "vitest";
import { type Difference, emptyReport, type Finding, type Report } from "../../crds/report.ts";
import type { Reason } from "../../crds/verdict.ts";
import { meetsTarget, outcomeOf, type Result } from "./result.ts";
import { summarise } from "./summary.ts";

function result(isFaulty: boolean, reason: Reason, report: Partial<Report> = {}): Result {
  return {
    change: {
      app: "shop",
      name: "cart",
      kind: isFaulty ? "crash" : "refactor",
      does: "Edits it.",
      edits: [],
      isFaulty,
    },
    report: { ...emptyReport(reason, "The summary."), ...report },
  };
}

const findings = [{ kind: "crash", blocking: true, title: "The server exits" } as Finding];
const differences = [{ prominent: "The route changed.", title: "needs no login" } as Difference];
const caught = result(true, "BlockingFindings", { findings, timings: { total: 10_000 } });
const missed = result(true, "NothingBroke", { timings: { total: 30_000 } });
const falseAlarm = result(false, "HeadConfigInvalid");

test.each([
  ["caught", caught],
  ["missed", missed],
  ["missed", result(true, "HeadConfigInvalid")],
  ["difference", result(true, "NothingBroke", { differences })],
  ["inconclusive", result(true, "Unresolved")],
  ["false alarm", falseAlarm],
  ["passed", result(false, "NothingBroke", { differences })],
  ["inconclusive", result(false, "NoChangedCodeRan")],
  ["error", result(false, "InternalError")],
])("a result counts as %s (case %#)", (outcome, given) => {
  expect(outcomeOf(given)).toBe(outcome);
});

test("the target is 85% caught and no false alarm", () => {
  const justEnough = [...Array(17).fill(caught), missed, missed, missed];
  expect(meetsTarget(justEnough)).toBe(true);
  expect(meetsTarget([...justEnough, missed])).toBe(false);
  expect(meetsTarget([...justEnough, falseAlarm])).toBe(false);
});

test("the summary gives figures by kind, and the reason for each catch, miss and false alarm", () => {
  const summary = summarise([caught, missed, falseAlarm]).replace(/ +/g, " ");
  expect(summary).toContain("| crash | 1/2 (50%) | 0 | 0 | 0 | 1 | 20 s |");
  expect(summary).toContain("Caught:\n- shop/cart (crash): Edits it.\n - crash: The server exits");
  expect(summary).toContain("Missed:\n- shop/cart (crash): Edits it.\n - Passed: The summary.");
  expect(summary).toContain("False alarms:\n- shop/cart (refactor): Edits it.\n - Failed: The summary.");
});
