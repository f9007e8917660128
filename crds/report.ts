import { z } from "zod";
import { stepSchema } from "./step.ts";
import { type Reason, reasonSchema, reasons, verdictSchema } from "./verdict.ts";

/** Relative to the report. The narrow alphabet makes it safe as a file name and in a URL. */
export const evidencePathSchema = z
  .string()
  .max(200)
  .regex(/^[a-z0-9][a-z0-9._-]*(\/[a-z0-9][a-z0-9._-]*)*$/);

export const sideRoleSchema = z.enum(["head", "base"]);
export type SideRole = z.infer<typeof sideRoleSchema>;

const bothSides = <T extends z.ZodType>(schema: T) => z.object({ head: schema, base: schema });

const evidenceSchema = z.object({
  kind: z.enum(["screenshot", "trace", "log"]),
  side: sideRoleSchema,
  path: evidencePathSchema,
});
export type Evidence = z.infer<typeof evidenceSchema>;

export const findingKindSchema = z.enum([
  "build-failure",
  "start-failure",
  "crash",
  "hang",
  "server-error",
  "page-error",
  "broken-expectation",
]);
export type FindingKind = z.infer<typeof findingKindSchema>;

export const attributionSchema = z.enum(["introduced", "preexisting", "fixed", "flaky", "unattributed"]);
export type Attribution = z.infer<typeof attributionSchema>;

const count = z.int().min(0);

const locationSchema = z.object({ file: z.string(), line: z.int().min(1) });
export type Location = z.infer<typeof locationSchema>;

const findingSchema = z.object({
  id: z.string().regex(/^[a-f0-9]{10}$/),
  kind: findingKindSchema,
  attribution: attributionSchema,
  blocking: z.boolean(),
  title: z.string(),
  /** Absent when the app failed before any workflow could run. */
  workflow: z.string().optional(),
  /** From fresh data to the failure, login included. The last one is the step that failed. */
  steps: z.array(stepSchema),
  expected: z.string(),
  actual: z.string(),
  /** The last lines that the app printed around the failure. */
  log: z.string().optional(),
  /** Why the failure is not blamed on the change, when the attribution alone does not say. */
  caveat: z.string().optional(),
  location: locationSchema.optional(),
  replays: bothSides(z.object({ failed: count, total: count })),
  reproduction: evidencePathSchema,
  evidence: z.array(evidenceSchema),
});
export type Finding = z.infer<typeof findingSchema>;

export const outcomeSchema = z.enum(["passed", "failed", "blocked", "not-run"]);
export type Outcome = z.infer<typeof outcomeSchema>;

const workflowRunSchema = z.object({
  name: z.string(),
  /** `base` and `head` are the commit whose config declares it. */
  origin: z.enum(["base", "head", "explorer"]),
  /** Head edited or removed this workflow, so base's expectations no longer count. */
  waived: z.boolean(),
  steps: count,
  head: outcomeSchema,
  base: outcomeSchema,
  evidence: z.array(evidenceSchema),
});
export type WorkflowRun = z.infer<typeof workflowRunSchema>;

const notReachedSchema = z.object({
  kind: z.enum(["unmocked-host", "refused-download", "side", "workflow"]),
  subject: z.string(),
  detail: z.string(),
});
export type NotReached = z.infer<typeof notReachedSchema>;

const commitSchema = z.object({
  /** Empty when the run ended before the commit was known. */
  sha: z.string().regex(/^([a-f0-9]{40}|[a-f0-9]{64})?$/),
  /** What the user called it: a branch, a ref or "working tree". */
  label: z.string().optional(),
});
export type Commit = z.infer<typeof commitSchema>;

export const reportSchema = z.object({
  version: z.literal(1),
  verdict: verdictSchema,
  reason: reasonSchema,
  /** The reason in words. One line, except for config errors, which take a line each. */
  summary: z.string(),
  score: z.int().min(0).max(5),
  head: commitSchema,
  /** The merge base. */
  base: commitSchema,
  findings: z.array(findingSchema),
  differences: z.array(z.never()),
  notes: z.array(z.object({ text: z.string() })),
  ran: z.object({
    services: z.array(z.object({ name: z.string(), side: sideRoleSchema, commands: z.array(z.string()) })),
    workflows: z.array(workflowRunSchema),
    mocks: z.array(z.object({ host: z.string(), calls: count })),
    downloads: z.array(z.object({ host: z.string(), calls: count })),
  }),
  notReached: z.array(notReachedSchema),
  reach: z.object({ method: z.enum(["measured", "inferred", "unknown"]) }),
  /** Null when the run ended before a sandbox existed. */
  isolation: z.object({ method: z.enum(["cluster", "bubblewrap", "none"]), isolated: z.boolean() }).nullable(),
  /** Milliseconds by phase, and `total`. */
  timings: z.record(z.string(), z.number()),
});
export type Report = z.infer<typeof reportSchema>;

/** The report of a run that ended before it tried anything. */
export function emptyReport(reason: Reason, summary: string, commits: Partial<Record<SideRole, Commit>> = {}): Report {
  const verdict = reasons[reason];
  return {
    version: 1,
    verdict,
    reason,
    summary,
    score: verdict === "Skipped" ? 5 : 0,
    head: commits.head ?? { sha: "" },
    base: commits.base ?? { sha: "" },
    findings: [],
    differences: [],
    notes: [],
    ran: { services: [], workflows: [], mocks: [], downloads: [] },
    notReached: [],
    reach: { method: "unknown" },
    isolation: null,
    timings: {},
  };
}
