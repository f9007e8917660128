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
  /** A `trace` is Playwright's, a `timeline` is a `Timeline`, and a `pixel-diff` marks where two screenshots differ. */
  kind: z.enum(["screenshot", "trace", "log", "timeline", "har", "pixel-diff"]),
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
  "hydration-error",
  "broken-expectation",
  "logged-error",
  "missing-asset",
  "leaked-decoy",
  "test-failure",
]);
export type FindingKind = z.infer<typeof findingKindSchema>;

export const attributionSchema = z.enum(["introduced", "preexisting", "fixed", "flaky", "unattributed"]);
export type Attribution = z.infer<typeof attributionSchema>;

const count = z.int().min(0);

const lineSchema = z.int().min(1);

const locationSchema = z.object({
  /** Relative to the project, in the commit that fails. */
  file: z.string(),
  line: lineSchema,
  /** `stack`: a stack trace names it. `reach`: it is a changed line that ran on the way to the failure. */
  method: z.enum(["stack", "reach"]),
});
export type Location = z.infer<typeof locationSchema>;

const diagnosisSchema = z.object({
  cause: z.enum(["missing-variable", "unmocked-host", "refused-download", "port", "memory", "missing-program"]),
  text: z.string(),
  /** YAML to paste into trialrun.yaml. */
  snippet: z.string().optional(),
});
export type Diagnosis = z.infer<typeof diagnosisSchema>;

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
  /** The likely cause of a build or start that fails. */
  diagnosis: diagnosisSchema.optional(),
  /** Other routes and workflows that show the same root cause. */
  alsoSeen: z.array(z.string()).optional(),
  /** How many steps there were before shrinking, when it removed steps or input. */
  shrunkFrom: count.optional(),
  /** A shell command, where one request shows the failure. */
  curl: z.string().optional(),
  playwrightTest: evidencePathSchema.optional(),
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
  kind: z.enum(["unmocked-host", "refused-download", "side", "workflow", "login-wall", "budget"]),
  subject: z.string(),
  detail: z.string(),
});
export type NotReached = z.infer<typeof notReachedSchema>;

/** Something that head does otherwise than base, steadily. Most are intended, so none blocks. */
const differenceSchema = z.object({
  kind: z.enum([
    "response",
    "page-text",
    "page-structure",
    "screenshot",
    "command-output",
    "latency",
    "outbound-call",
    "behaviour",
    "tests",
  ]),
  /** It would be a finding, had the change not given a sign that it means it. This says which sign. */
  prominent: z.string().optional(),
  workflow: z.string(),
  /** The first step that shows it. */
  step: stepSchema,
  /** One line, such as "now calls a new host, api.tracker.example". */
  title: z.string(),
  /** What each side had. It may be several lines, or empty. */
  base: z.string(),
  head: z.string(),
  evidence: z.array(evidenceSchema),
});
export type Difference = z.infer<typeof differenceSchema>;

const reachMethodSchema = z.enum(["measured", "inferred", "unknown"]);
/** First and last line, in head's file. */
const rangesSchema = z.array(z.tuple([lineSchema, lineSchema]));

const reachSchema = z.object({
  method: reachMethodSchema,
  /** Such as "31 of 40 changed lines ran; refund.ts 18-26 did not." */
  summary: z.string(),
  /** Each changed file. A changed line in neither list is not code, or could not be measured. */
  files: z.array(z.object({ path: z.string(), method: reachMethodSchema, ran: rangesSchema, missed: rangesSchema })),
  /** The change as a unified diff. */
  diff: evidencePathSchema.optional(),
});
export type Reach = z.infer<typeof reachSchema>;

/** What became of a blocking finding of an earlier commit, when its reproduction was replayed on this head. */
const recheckSchema = z.object({ id: z.string(), result: z.enum(["passed", "failed", "blocked"]) });
export type Recheck = z.infer<typeof recheckSchema>;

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
  rechecked: z.array(recheckSchema).optional(),
  differences: z.array(differenceSchema),
  notes: z.array(z.object({ text: z.string() })),
  ran: z.object({
    services: z.array(
      z.object({
        name: z.string(),
        side: sideRoleSchema,
        commands: z.array(z.string()),
        /** By digest, for a service that ran an image as it is. */
        image: z.string().optional(),
      }),
    ),
    workflows: z.array(workflowRunSchema),
    mocks: z.array(z.object({ host: z.string(), calls: count })),
    downloads: z.array(z.object({ host: z.string(), calls: count })),
  }),
  notReached: z.array(notReachedSchema),
  reach: reachSchema,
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
    reach: { method: "unknown", summary: "No code ran.", files: [] },
    isolation: null,
    timings: {},
  };
}
