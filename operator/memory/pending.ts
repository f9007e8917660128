import type { Memory, Pending } from "../../crds/memory.ts";
import type { Finding, Report } from "../../crds/report.ts";
import type { Origin } from "../../crds/rule.ts";
import { upgrades } from "../../crds/step.ts";
import { shorten } from "../../lib/text.ts";
import type { ReadEvidence } from "../../report/select.ts";
import { memoryLimits, withNewest } from "./lessons.ts";

type Candidate = Pending["guards"][number];

export const maxGuardBytes = 64 * 1024;
const maxSetupBytes = 64 * 1024;
const maxPerChange = 20;
const maxFiles = 30;
const pendingLifeMs = 90 * 24 * 3_600_000;

export interface RunOfChange {
  /** Such as "#42", or a branch's name. */
  change: string;
  report: Report;
  read: ReadEvidence;
  now: number;
  blobs?: Pending["blobs"];
}

/** Notes what a run found and saw mended. No run is told of it until `withMerge`. */
export async function withRun(memory: Memory, { change, report, read, now, blobs }: RunOfChange): Promise<Memory> {
  if (report.verdict === "Error") return memory;
  const before = memory.pending.find((one) => one.change === change);
  const found: Candidate[] = [];
  for (const finding of report.findings.filter((one) => isWorthGuarding(one, report)).slice(0, maxPerChange)) {
    const reproduction = await read(finding.reproduction);
    if (reproduction && reproduction.length <= maxGuardBytes) found.push(candidateOf(finding, reproduction, report));
  }
  const earlier = (before?.guards ?? []).flatMap((candidate) => carriedOver(candidate, report));
  const { config, logins = [] } = report.agents ?? {};
  const pending: Pending = {
    change,
    head: report.head.sha,
    base: report.base.sha,
    blobs,
    updatedAt: new Date(now).toISOString(),
    guards: [...earlier, ...found].slice(-maxPerChange),
    setup: config && Buffer.byteLength(config.yaml) <= maxSetupBytes ? config.yaml : undefined,
    logins: logins.filter((login) => JSON.stringify(login).length <= maxGuardBytes).slice(0, memoryLimits.logins),
  };
  const others = withoutChange(memory, change).pending.filter((one) => now - Date.parse(one.updatedAt) < pendingLifeMs);
  const isEmpty = pending.guards.length + pending.logins.length === 0 && !pending.setup;
  return { ...memory, pending: isEmpty ? others : [...others, pending].slice(-memoryLimits.pending) };
}

/** The change was merged at `head`. What an agent worked out counts only if it was for that very commit. */
export function withMerge(memory: Memory, change: string, { head, origin }: { head: string; origin: Origin }): Memory {
  const pending = memory.pending.find((one) => one.change === change);
  if (!pending) return memory;
  let { guards, logins, setup } = memory;
  for (const { mendedIn, ...guard } of pending.guards) {
    const wouldWeaken = guard.advisory && guards.some(({ id, advisory }) => id === guard.id && !advisory);
    if (mendedIn && !wouldWeaken)
      guards = withNewest(guards, { ...guard, origin }, ({ id }) => id, memoryLimits.guards);
  }
  if (pending.head === head) {
    for (const login of pending.logins)
      logins = withNewest(logins, { ...login, origin }, ({ name }) => name, memoryLimits.logins);
    if (pending.setup) setup = { yaml: pending.setup, origin };
  }
  return { ...withoutChange(memory, change), guards, logins, setup };
}

export const withoutChange = (memory: Memory, change: string): Memory => ({
  ...memory,
  pending: memory.pending.filter((one) => one.change !== change),
});

/** The changed files that ran, or all of them where that is not known. */
export function filesAtWork({ reach }: Report): string[] {
  const ran = reach.files.filter((file) => file.ran.length > 0);
  return (ran.length > 0 ? ran : reach.files).map(({ path }) => path).slice(0, maxFiles);
}

/** A start, a test and a declared expectation are tried in every run anyway, and an upgrade is tied to its base. */
function isWorthGuarding(finding: Finding, { ran }: Report): boolean {
  const { kind, attribution, workflow, steps, dismissed, blocking } = finding;
  if ((dismissed && !blocking) || (attribution !== "introduced" && attribution !== "fixed")) return false;
  const isDeclared = ran.workflows.some(({ name, origin }) => name === workflow && origin !== "explorer");
  if (kind === "test-failure" || (kind === "broken-expectation" && isDeclared)) return false;
  return steps.length > 0 && !upgrades(steps);
}

function candidateOf(finding: Finding, reproduction: Buffer, report: Report): Candidate {
  const { id, kind, title, attribution, blocking, location } = finding;
  const isFixed = attribution === "fixed";
  return {
    id,
    kind,
    title: shorten(title, 200),
    advisory: (isFixed ? finding.byModel : !blocking) || undefined,
    files: filesOf([location?.file ?? [], filesAtWork(report)]),
    reproduction: reproduction.toString(),
    mendedIn: isFixed ? report.head.sha : undefined,
  };
}

/** One that is found again gives way, also where base now has it too. It stays open if that run could not tell. */
function carriedOver(candidate: Candidate, report: Report): Candidate | [] {
  const { attribution } = report.findings.find(({ id }) => id === candidate.id) ?? {};
  if (attribution === "flaky" || attribution === "unattributed") return { ...candidate, mendedIn: undefined };
  if (attribution) return [];
  const { result } = report.rechecked?.find(({ id }) => id === candidate.id) ?? {};
  if (!result) return candidate;
  if (result !== "passed") return { ...candidate, mendedIn: undefined };
  const files = filesOf([candidate.files, filesAtWork(report)]);
  return { ...candidate, files, mendedIn: candidate.mendedIn ?? report.head.sha };
}

const filesOf = (lists: (string | string[])[]) =>
  [...new Set(lists.flat())].filter((path) => path.length <= 500).slice(0, maxFiles);
