import type { Diagnosis, Finding, Location } from "../../../crds/report.ts";
import type { Reproduction } from "../../../crds/reproduction.ts";
import { withLiteralsEscaped } from "../../../crds/variables.ts";
import { yamlText } from "../../../crds/yaml-text.ts";
import { oneLine, shorten, truncate } from "../../../lib/text.ts";
import { type Failure, idOf } from "../../checks/failure.ts";
import type { Confirmation } from "../../confirm/confirm.ts";
import { logPath, type Recordings } from "../../evidence/recorder.ts";
import type { PlannedWorkflow } from "../../explorers/workflow.ts";
import { curlLine } from "../../export/curl.ts";
import { playwrightTest } from "../../export/playwright-test.ts";
import { codeOf, withDismissal } from "../../memory/dismissals.ts";
import type { Source } from "../../project/source.ts";
import { textAt } from "../../project/texts.ts";
import { decoyFile, standardDecoy } from "../../side/decoys.ts";
import { isAlone } from "../alone.ts";
import { type RunContext, sideRoles } from "../context.ts";
import { mocksFor } from "./needed-mocks.ts";

/** All that is known of one failure. */
export interface Case {
  failure: Failure;
  /** Cut off after the failing step. */
  workflow?: PlannedWorkflow;
  confirmation: Confirmation;
  recordings?: Recordings;
  location?: Location;
  diagnosis?: Diagnosis;
  shrunkFrom?: number;
  /** Shrinking stopped at its time limit. */
  shrinkRanOut?: boolean;
  /** Why head is not blamed although it alone fails. */
  excuse?: string;
  /** Why it does not block although the change introduced it. */
  misgiving?: string;
}

const cutShort = {
  budget: "The time for replays ran out before they could tell.",
  blocked: "Replays did not get as far as this step on both sides.",
};

export function titleOf(failure: Failure, workflow: PlannedWorkflow | undefined): string {
  return shorten(
    oneLine(
      failure.kind === "broken-expectation" && workflow
        ? (workflow.title ?? `Broken workflow: ${workflow.name}`)
        : failure.title,
    ),
    200,
  );
}

export interface Filed {
  finding: Finding;
  reproduction: Reproduction;
}

/** Stores a case's evidence and reproduction. */
export async function fileFinding(context: RunContext, id: string, found: Case): Promise<Filed> {
  const { failure, workflow, confirmation, recordings = {}, excuse, misgiving } = found;
  const { recorder, sides } = context;
  const attribution = excuse ? "unattributed" : confirmation.attribution;
  // Redacted as values, since a mark put into the finished YAML could change its meaning.
  const reproduction = context.redactor.redactValue(reproductionOf(context, id, found));
  const steps = withLiteralsEscaped(workflow?.steps ?? []);
  const [first] = steps;
  const originOf = (service?: string) => sides.head.service(service)?.origin ?? "http://localhost";
  const spec = playwrightTest(reproduction, originOf());
  const finding: Finding = {
    id,
    kind: failure.kind,
    attribution,
    blocking: attribution === "introduced" && !misgiving,
    title: reproduction.finding.title,
    workflow: workflow?.name,
    steps,
    expected: truncate(failure.expected, 1000),
    actual: truncate(failure.actual, 1000),
    log: failure.log,
    caveat: excuse ?? misgiving ?? (confirmation.stoppedBy && cutShort[confirmation.stoppedBy]),
    byModel: workflow?.byModel,
    location: found.location,
    code: await codeAt(context.sources[attribution === "fixed" ? "base" : "head"], found.location),
    diagnosis: found.diagnosis,
    shrunkFrom: found.shrunkFrom,
    replays: confirmation.replays,
    reproduction: await recorder.file(`${id}/reproduction.yaml`, yamlText(reproduction)),
    curl: curlLine(steps, originOf(first && "service" in first ? first.service : undefined)),
    playwrightTest: spec && (await recorder.file(`${id}/reproduction.spec.ts`, spec)),
    evidence: [
      ...(await recorder.fileAttempts(id, recordings, steps.length - 1)),
      ...sideRoles.map((side) => ({ kind: "log" as const, side, path: logPath(side) })),
    ],
  };
  return { finding: withDismissal(finding, context.memory?.dismissed ?? []), reproduction };
}

async function codeAt(source: Source, place?: Location): Promise<string | undefined> {
  const line = place && (await textAt(source, place.file))?.split("\n")[place.line - 1];
  return line ? codeOf(line) : undefined;
}

function reproductionOf({ sources, configs, sides }: RunContext, id: string, found: Case): Reproduction {
  const { failure, workflow, recordings: { base } = {} } = found;
  const { failed, total } = found.confirmation.replays.head;
  const status = base?.steps[(workflow?.steps.length ?? 0) - 1]?.observation.exchanges?.[0]?.result;
  const ownDecoys = sides.head.decoys.filter((name) => name !== standardDecoy && name !== decoyFile);
  return {
    version: 1,
    finding: {
      id,
      kind: failure.kind,
      title: titleOf(failure, workflow),
      signature: idOf(failure),
      unsteady: failed < total || undefined,
    },
    onBase:
      !base || isAlone(sources)
        ? undefined
        : {
            signatures: [...new Set(base.failures.map(idOf))],
            status: typeof status === "number" ? status : undefined,
          },
    head: sources.head.commit.sha,
    base: isAlone(sources) ? undefined : sources.base.commit.sha,
    services: configs.headIsAsCommitted ? undefined : configs.head.services,
    compose: configs.headIsAsCommitted ? undefined : configs.head.compose,
    timeouts: configs.base.timeouts,
    decoys: ownDecoys.length > 0 ? ownDecoys : undefined,
    waived: workflow?.waived || undefined,
    workflow: workflow && { name: workflow.name, env: workflow.env, steps: withLiteralsEscaped(workflow.steps) },
    mocks: mocksFor(workflow?.mocks ?? configs.head.mocks, found.recordings),
  };
}
