import { stringify } from "yaml";
import type { Evidence, Finding, SideRole } from "../../crds/report.ts";
import type { Reproduction } from "../../crds/reproduction.ts";
import { oneLine, shorten, truncate } from "../../lib/text.ts";
import { type Failure, idOf } from "../checks/failure.ts";
import type { Attempt } from "../confirm/attempt.ts";
import type { Confirmation } from "../confirm/confirm.ts";
import type { PlannedWorkflow } from "../explorers/workflow.ts";
import { type RunContext, sideRoles } from "./context.ts";

export const evidenceFolder = "evidence";
export const logPath = (role: SideRole): string => `${evidenceFolder}/${role}.log`;

export type Recordings = Partial<Record<SideRole, Pick<Attempt, "screenshot" | "trace">>>;

export interface Case {
  failure: Failure;
  /** Cut off after the failing step. */
  workflow?: PlannedWorkflow;
  confirmation: Confirmation;
  recordings?: Recordings;
  /** Why head is not blamed although it alone fails. */
  excuse?: string;
}

const cutShort = {
  budget: "The time for replays ran out before they could tell.",
  blocked: "Replays did not get as far as this step on both sides.",
};

/** Stores a case's evidence and reproduction, and returns its entry in the report. */
export async function fileFinding(
  context: RunContext,
  { failure, workflow, confirmation, recordings = {}, excuse }: Case,
): Promise<Finding> {
  const id = idOf(failure);
  const folder = `${evidenceFolder}/${id}`;
  const attribution = excuse ? "unattributed" : confirmation.attribution;
  const isExpectation = failure.kind === "broken-expectation" && workflow;
  const title = shorten(oneLine(isExpectation ? `Broken workflow: ${workflow.name}` : failure.title), 200);

  const reproduction = `${folder}/reproduction.yaml`;
  const { sources, configs } = context;
  const file: Reproduction = {
    version: 1,
    finding: { id, kind: failure.kind, title, key: failure.key },
    head: sources.head.commit.sha,
    base: sources.base.commit.sha,
    services: configs.headIsAsCommitted ? undefined : configs.head.services,
    timeouts: configs.base.timeouts,
    mocks: workflow?.mocks ?? configs.head.mocks,
    workflow: workflow && { name: workflow.name, steps: workflow.steps },
  };
  await context.evidence.put(
    reproduction,
    Buffer.from(stringify(file, { aliasDuplicateObjects: false, lineWidth: 0 })),
  );

  return {
    id,
    kind: failure.kind,
    attribution,
    blocking: attribution === "introduced",
    title,
    workflow: workflow?.name,
    steps: workflow?.steps ?? [],
    expected: truncate(failure.expected, 1000),
    actual: truncate(failure.actual, 1000),
    log: failure.log,
    caveat: excuse ?? (confirmation.stoppedBy && cutShort[confirmation.stoppedBy]),
    replays: confirmation.replays,
    reproduction,
    evidence: [
      ...(await fileRecordings(context, folder, recordings)),
      ...sideRoles.map((side) => ({ kind: "log" as const, side, path: logPath(side) })),
    ],
  };
}

export async function fileRecordings(
  { evidence }: RunContext,
  folder: string,
  recordings: Recordings,
): Promise<Evidence[]> {
  const filed: Evidence[] = [];
  for (const [kind, suffix] of [
    ["screenshot", ".png"],
    ["trace", "-trace.zip"],
  ] as const) {
    for (const side of sideRoles) {
      const content = recordings[side]?.[kind];
      if (!content) continue;
      const path = `${folder}/${side}${suffix}`;
      await evidence.put(path, content);
      filed.push({ kind, side, path });
    }
  }
  return filed;
}
