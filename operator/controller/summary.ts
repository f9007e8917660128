import {
  type FindingSummary,
  maxFindingsInStatus,
  type PullRequestRun,
  type RunStatus,
} from "../../crds/pull-request-run.ts";
import type { Attribution, Finding, Report } from "../../crds/report.ts";
import { describeStep } from "../../crds/step-text.ts";
import type { Redactor } from "../../lib/redact.ts";
import { oneLine, printable, shorten } from "../../lib/text.ts";
import { weightiestFirst } from "../../report/select.ts";
import { namespaceName } from "../manifests/sandbox.ts";
import { dismissedBy, type Terms } from "../watcher/owned-run.ts";
import { type ConditionFacts, conditionsFor } from "./conditions.ts";
import type { Outcome } from "./outcome.ts";

const maxMessageLength = 4000;
const maxFindingTextLength = 300;
const maxSteps = 30;

export interface Facts extends ConditionFacts {
  outcome?: Outcome;
  mergeBaseSha?: string;
  reportUrl: string;
  pageUrl?: string;
  accessUrl?: string;
  memoryUrl?: string;
  previewUrl?: string;
  /** Absent when they are not known. */
  terms?: Terms;
  now: number;
}

/** The one place where status is made. The same facts give the same status, so an idle run causes no write. */
export function summarize(run: PullRequestRun, facts: Facts, redactor: Redactor): RunStatus {
  const now = new Date(facts.now).toISOString();
  const terms = facts.terms ?? run.status;
  const applied = applyOutcome(run, facts, now);
  const dismissed = dismissedBy(terms, applied.findings);
  const next = {
    ...applied,
    pageUrl: facts.pageUrl,
    advisory: terms.advisory,
    dismissed,
    observedGeneration: run.metadata.generation,
  };
  next.message &&= shorten(printable(redactor.redact(next.message)), maxMessageLength);
  // What was seen of one attempt says nothing about the next.
  const seen: Partial<Facts> & ConditionFacts =
    next.attempt === run.status.attempt ? facts : { isolatedPods: 0, stuck: facts.stuck };
  const { accessUrl, memoryUrl, previewUrl } = seen;
  // Through JSON, which drops undefined fields as the API server will.
  return JSON.parse(
    JSON.stringify({ ...next, accessUrl, memoryUrl, previewUrl, conditions: conditionsFor(run, next, seen, now) }),
  );
}

function applyOutcome(run: PullRequestRun, facts: Facts, now: string): Omit<RunStatus, "observedGeneration"> {
  const { status } = run;
  const { outcome, mergeBaseSha = status.mergeBaseSha } = facts;
  const attempt = status.attempt ?? 0;

  switch (outcome?.kind) {
    case undefined:
      return status;
    case "admitted":
      return {
        attempt: attempt + 1,
        startTime: now,
        inputsDigest: outcome.inputsDigest,
        phase: "Pending",
        message: "Finding the commits.",
      };
    case "pinned": {
      const { head, base, ownCommits } = outcome;
      const pins = { headSha: head.sha, headRef: head.label, baseSha: base.sha, baseRef: base.label, ownCommits };
      return { ...status, ...pins };
    }
    case "queued":
      return { ...status, queuePosition: outcome.position, message: outcome.message };
    case "placed":
      return {
        ...status,
        queuePosition: undefined,
        startTime: now,
        namespace: namespaceName(run, attempt),
        phase: "Provisioning",
        message: "Creating the sandbox.",
      };
    case "waiting":
      return { ...status, mergeBaseSha, phase: outcome.phase ?? status.phase, message: outcome.message };
    case "void":
      // It keeps its start time, and so goes before its repository's later runs.
      return {
        ...status,
        attempt: attempt + 1,
        restarts: (status.restarts ?? 0) + 1,
        namespace: undefined,
        phase: "Pending",
        message: `Starting once more. ${outcome.message}`,
      };
    case "ended":
      return { ...status, ...resultOf(outcome.report), reportUrl: facts.reportUrl, completionTime: now };
  }
}

function resultOf({ verdict, reason, summary, score, base, findings }: Report): Partial<RunStatus> {
  const count = (attribution: Attribution) => findings.filter((each) => each.attribution === attribution).length;
  return {
    phase: "Finished",
    queuePosition: undefined,
    verdict,
    reason,
    message: summary,
    score,
    mergeBaseSha: base.sha || undefined,
    findingCounts: {
      blocking: findings.filter(({ blocking }) => blocking).length,
      introduced: count("introduced"),
      preexisting: count("preexisting"),
      fixed: count("fixed"),
      flaky: count("flaky"),
      unattributed: count("unattributed"),
    },
    findings: weightiestFirst(findings).slice(0, maxFindingsInStatus).map(summarizeFinding),
  };
}

function summarizeFinding({
  id,
  kind,
  attribution,
  blocking,
  title,
  steps,
  expected,
  actual,
}: Finding): FindingSummary {
  const brief = (text: string) => shorten(oneLine(text), maxFindingTextLength);
  // The end is kept, since the last step is the one that failed.
  const omitted = steps.length > maxSteps ? [`(${steps.length - maxSteps} earlier steps are in the report)`] : [];
  return {
    id,
    kind,
    attribution,
    blocking,
    title: brief(title),
    steps: [...omitted, ...steps.slice(-maxSteps).map((step) => brief(describeStep(step)))],
    expected: brief(expected),
    actual: brief(actual),
  };
}
