import { expect, test } from "vitest";
import { type PullRequestRun, statusSchema } from "../../crds/pull-request-run.ts";
import { Redactor } from "../../lib/redact.ts";
import { deadlineOf } from "../run/lifetime.ts";
import { conditionOf } from "../run/status.ts";
import { baseSha, failedReport, headSha, someFinding, someRun } from "../test-support.ts";
import { eventsBetween } from "./events.ts";
import { ended, type Outcome, provisioning, voided } from "./outcome.ts";
import { type Facts, summarize } from "./summary.ts";

const redactor = new Redactor();
redactor.add("ghp_secret_token");

/** Every status made here must fit the schema, and must not change when nothing new is known. */
function after(run: PullRequestRun, outcome: Outcome | undefined, more: Partial<Facts> = {}): PullRequestRun {
  const facts = { isolatedPods: 0, reportUrl: "http://evidence.example/report.json", now: 1000, ...more };
  const next = { ...run, status: summarize(run, { ...facts, outcome }, redactor) };
  expect(statusSchema.parse(next.status)).toEqual(next.status);
  if (next.status.attempt === run.status.attempt) {
    expect(summarize(next, { ...facts, now: 9000 }, redactor)).toEqual(next.status);
  }
  return next;
}

const admitted = () => after(someRun(), { kind: "admitted", inputsDigest: "one" });
const pinned = () => after(admitted(), { kind: "pinned", head: { sha: headSha }, base: { sha: baseSha } });
const placed = (run = pinned(), now = 1000) => after(run, { kind: "placed" }, { now });
const running = () => after(placed(), { kind: "waiting", phase: "Running", message: "Building" }, { isolatedPods: 3 });
const failed = (findings?: Parameters<typeof failedReport>[0]) =>
  after(running(), { kind: "ended", report: failedReport(findings) });

const conditionsOf = ({ status }: PullRequestRun) =>
  status.conditions?.map(({ type, status }) => `${type}=${status}`).join(" ");

test("a run in progress is Reconciling to kstatus", () => {
  expect(admitted().status).toMatchObject({ observedGeneration: 1, attempt: 1, phase: "Pending" });
  expect(conditionsOf(running())).toBe("Ready=Unknown Reconciling=True Finished=False Isolated=True Published=Unknown");
});

test("a verdict that passes is Ready, and any other is Stalled", () => {
  const passed = after(running(), ended("NothingBroke", "Nothing broke"));
  expect(conditionsOf(passed)).toBe("Ready=True Finished=True Isolated=True Published=Unknown");
  expect(conditionsOf(failed())).toBe("Ready=False Stalled=True Finished=True Isolated=True Published=Unknown");
});

test("a failed isolation check outweighs the pods that passed", () => {
  const run = after(running(), ended("IsolationNotEnforced", "No policy"), { isolatedPods: 1 });
  expect(conditionOf(run.status, "Isolated")?.status).toBe("False");
});

test("a finding is in status with its steps in words", () => {
  expect(failed().status).toMatchObject({
    mergeBaseSha: baseSha,
    findingCounts: { blocking: 1, introduced: 1, flaky: 0 },
    findings: [{ title: "The cart empties", steps: ["Open /", 'Click "Save address"'], actual: "Your cart is empty" }],
  });
});

test("a huge report makes a small status that begins with what blocks and keeps the failing step", () => {
  const steps = [...Array(500).fill({ visit: "x".repeat(5000) }), { click: "Pay" }];
  const old = someFinding({ blocking: false, attribution: "preexisting", actual: "x".repeat(100_000), steps });
  const { status } = failed([...Array(200).fill(old), someFinding()]);
  expect(status.findingCounts).toMatchObject({ blocking: 1, preexisting: 200 });
  expect(status.findings?.[0]?.blocking).toBe(true);
  expect(status.findings?.[1]?.steps.at(-1)).toBe('Click "Pay"');
  expect(JSON.stringify(status).length).toBeLessThan(120_000);
});

test("a message loses secrets and terminal escapes", () => {
  const { status } = after(pinned(), provisioning("\x1b[2Jbad ghp_secret_token"));
  expect(status.message).toBe("bad [redacted]");
  expect(JSON.stringify(status)).not.toContain("ghp_");
});

test("a superseding attempt inherits nothing", () => {
  const done = after(failed(), undefined, { publication: { stage: "verdict" } });
  const next = after(done, { kind: "admitted", inputsDigest: "two" }, { publication: { stage: "verdict" } });
  expect(Object.keys(next.status).sort()).toEqual(Object.keys(admitted().status).sort());
  expect(conditionsOf(next)).toBe(conditionsOf(admitted()));
  expect(next.status.attempt).toBe(2);
});

test("a voided attempt starts again on the same commits, in a new namespace that is yet to be checked", () => {
  const [before, next] = [running(), after(running(), voided("Pod head was deleted."), { isolatedPods: 2 })];
  expect(next.status).toMatchObject({ attempt: 2, restarts: 1, headSha });
  expect([before.status.namespace, undefined]).not.toContain(placed(next).status.namespace);
  expect(conditionOf(next.status, "Isolated")?.status).toBe("Unknown");
});

test("a queued run shows its position, and its time starts when it gets a place", () => {
  const queued = after(pinned(), { kind: "queued", position: 3, message: "Number 3 in the queue." });
  expect(queued.status).toMatchObject({ phase: "Pending", queuePosition: 3 });
  expect(conditionOf(queued.status, "Reconciling")?.reason).toBe("Queued");
  expect(deadlineOf(queued)).toBe(Infinity);
  expect(deadlineOf(placed(queued, 5000))).toBe(5000 + 20 * 60_000);
  expect(placed(queued).status.queuePosition).toBeUndefined();
  expect(after(queued, ended("Interrupted", "Deleted")).status.queuePosition).toBeUndefined();
});

test("Published is true only once the verdict itself is posted", () => {
  const published = (publication: Facts["publication"]) =>
    conditionOf(after(failed(), undefined, { publication }).status, "Published");
  expect(published({ stage: "pending" })?.status).toBe("Unknown");
  expect(published({ stage: "verdict" })?.status).toBe("True");
  const failure = { message: "Bad gateway", willRetry: true };
  expect(published({ stage: "verdict", failure })).toMatchObject({ status: "False", reason: "Retrying" });
});

test("each change of note is one event, and progress is none", () => {
  const history = [someRun(), admitted(), pinned(), running(), failed(), failed()].map(({ status }) => status);
  const events = history.slice(1).flatMap((status, index) => eventsBetween(history[index] ?? status, status));
  expect(events.map(({ type, reason }) => `${type} ${reason}`)).toEqual([
    "Normal Admitted",
    "Normal Provisioning",
    "Warning BlockingFindings",
  ]);
});

test("a finding that has come to block is dismissed by a command, and no longer by a reaction", () => {
  const dismissal = { id: someFinding().id, by: "ada", reason: "A thumbs-down" };
  const dismissedWith = (terms: Facts["terms"], blocking: boolean) =>
    after(running(), { kind: "ended", report: failedReport([someFinding({ blocking })]) }, { terms }).status.dismissed;
  expect(dismissedWith({ turnedDown: [dismissal] }, false)).toEqual([dismissal]);
  expect(dismissedWith({ turnedDown: [dismissal] }, true)).toBeUndefined();
  expect(dismissedWith({ dismissed: [dismissal], turnedDown: [dismissal] }, true)).toEqual([dismissal]);
});
