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

test.each([
  [48, 54, "88.9"],
  [45, 53, "84.9"],
])("%i caught of %i is a recall of %s percent", (count, total, percent) => {
  const results = [...Array(count).fill(caught), ...Array(total - count).fill(missed)];
  expect(summarise(results)).toContain(`Recall: ${count}/${total} (${percent}%)`);
});

const usage = { calls: 2, inputTokens: 900, outputTokens: 40, steps: 3 };
const agents = { model: "small", usage, problems: [], investigations: [], withheld: [] };

test("what a model found and used stands apart from what was found without it", () => {
  const blocks = { kind: "crash", blocking: true, byModel: true, title: "Paying twice exits" } as Finding;
  const flags = { kind: "expectation", blocking: false, byModel: true, title: "The cart is empty" } as Finding;
  const results = [
    result(true, "BlockingFindings", { agents, findings: [blocks] }),
    result(true, "BlockingFindings", { agents, findings: [...findings, blocks, flags] }),
    result(false, "NothingBroke", { agents, findings: [flags] }),
  ];
  const summary = summarise(results, "small").replace(/ +/g, " ");
  expect(summary).toContain("| small | 2 faulty | 1 harmless |");
  expect(summary).toContain("| changes that only its findings block | 1 | 0 |");
  expect(summary).toContain("| changes that only its findings flag, unblocked | 0 | 1 |");
  expect(summary).toContain("| tokens read | 1800 | 900 |");
  expect(summary).toContain(
    "in harmless changes:\n- shop/cart (refactor): Edits it.\n - expectation, not blocking: The cart is empty",
  );
  expect(summarise([caught])).not.toContain("model");
});

test("a run in which the model never answered does not pass as a measure of it", () => {
  const down = { ...agents, usage: { ...usage, outputTokens: 0 }, problems: ["The model cannot be reached."] };
  const results = [result(true, "BlockingFindings", { findings, agents: down })];
  expect(meetsTarget(results)).toBe(false);
  expect(summarise(results, "small")).toContain(
    "  - The model cannot be reached.\n\nThe model never answered on 1 change.",
  );
});
