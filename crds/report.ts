import { z } from "zod";
import { originSchema, ruleSchema } from "./rule.ts";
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

/** `file` is relative to the project. */
const placeSchema = z.object({ file: z.string(), line: lineSchema });
export type Place = z.infer<typeof placeSchema>;

/** In the commit that fails. */
const locationSchema = placeSchema.extend({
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

/** A patch that a model wrote, and that passed on a side of its own. It says nothing of the author's code. */
const fixSchema = z.object({
  /** In the model's words. */
  summary: z.string(),
  /** For `git apply` on head, in the project's folder. */
  patch: evidencePathSchema,
  /** The same change: `text` takes the place of head's lines from `line` to `endLine`. Each of its lines ends in a newline. */
  edits: z.array(placeSchema.extend({ endLine: lineSchema, text: z.string() })),
  /** What ran on the patched side, such as "the reproduction" and "2 declared workflows". */
  checked: z.array(z.string()),
});
export type Fix = z.infer<typeof fixSchema>;

const dismissalSchema = z.object({ reason: z.string(), origin: originSchema });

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
  /** Why the failure does not block, when the attribution alone does not say. */
  caveat: z.string().optional(),
  /** A model chose the steps. */
  byModel: z.boolean().optional(),
  /** It was mended once, and memory had its steps. */
  remembered: originSchema.optional(),
  /** It was turned down on an earlier change. `blocking` says whether it counts all the same. */
  dismissed: dismissalSchema.optional(),
  location: locationSchema.optional(),
  /** The code on the line of `location`. */
  code: z.string().optional(),
  fix: fixSchema.optional(),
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

/** What became of a finding of an earlier commit, when its reproduction was replayed on this head. */
const recheckSchema = z.object({ id: z.string(), result: z.enum(["passed", "failed", "blocked"]) });
export type Recheck = z.infer<typeof recheckSchema>;

/** What became of a mended bug whose code the change touches or leads to. */
const guardRunSchema = z.object({
  id: z.string(),
  title: z.string(),
  origin: originSchema,
  /** `held`: it is still mended. `stale`: its steps can no longer tell. */
  result: z.enum(["held", "back", "stale", "not-run"]),
  /** The id of the finding, for one that is back. */
  finding: z.string().optional(),
  /** Why it is stale, or did not run. */
  detail: z.string().optional(),
});
export type GuardRun = z.infer<typeof guardRunSchema>;

const noteSchema = z.object({
  /** Of a note that was read, to dismiss it by. */
  id: z.string().optional(),
  text: z.string(),
  /** `read`: a model or a rule read it, and nothing ran. `production`: it is about shipped code. Otherwise it is about the run. */
  basis: z.enum(["read", "production"]).optional(),
  /** In head. */
  location: placeSchema.optional(),
  /** The code on that line. */
  code: z.string().optional(),
  /** The rule that the line breaks. */
  rule: ruleSchema.pick({ id: true, text: true, origin: true }).optional(),
});
export type Note = z.infer<typeof noteSchema>;

/** Steps that get through the app's login. */
export const loginSchema = z.object({ name: z.string(), steps: z.array(stepSchema) });
export type Login = z.infer<typeof loginSchema>;

/** Something that leads to changed code, by the code graph. Its place is in head. */
const impactedSchema = placeSchema.extend({
  kind: z.enum(["route", "page", "command", "function"]),
  /** Such as "POST /api/orders/:id", "/checkout" or "Cart.total". */
  name: z.string(),
  service: z.string().optional(),
  /** The names on the way from it to the changed code, which is the last. Empty when it is changed itself. */
  via: z.array(z.string()),
  /** Of shipped code, as far as telemetry shows it. */
  traffic: z.object({ requests: count, failures: count }).optional(),
});
export type Impacted = z.infer<typeof impactedSchema>;

const impactSchema = z.object({
  /** The busiest first, and then the nearest. */
  entries: z.array(impactedSchema),
  /** How many more there are. */
  omitted: count,
  /** Source files that are not in the graph. */
  skipped: z.array(z.object({ path: z.string(), reason: z.string() })),
});
export type Impact = z.infer<typeof impactSchema>;

const investigationSchema = z.object({
  /** In the model's words. */
  suspicion: z.string(),
  location: placeSchema.optional(),
  /** `held`: the steps ran on head, and the change broke none of them. `open`: nothing ran that could tell. */
  outcome: z.enum(["found", "held", "open"]),
  /** The id of what was found. */
  finding: z.string().optional(),
  /** Why it is open, or why what failed is no finding. */
  detail: z.string().optional(),
  /** As they were performed, never as the model told them. */
  steps: z.array(stepSchema),
  /** The variables that it set, such as feature flags. */
  env: z.record(z.string(), z.string()).optional(),
  /** The hosts whose mocks it wrote. */
  mocked: z.array(z.string()).optional(),
  evidence: z.array(evidenceSchema),
});
export type Investigation = z.infer<typeof investigationSchema>;

const agentsSchema = z.object({
  model: z.string(),
  usage: z.object({ calls: count, inputTokens: count, outputTokens: count, steps: count }),
  /** What cost the agents a part of their work, a sentence each. */
  problems: z.array(z.string()),
  investigations: z.array(investigationSchema),
  /** Patches that were written and are not offered. */
  withheld: z.array(z.object({ finding: z.string(), reason: z.string() })),
  /** A trialrun.yaml with which an app started that detection could not start. */
  config: z.object({ yaml: z.string(), path: evidencePathSchema }).optional(),
  /** Those that it worked out, and that were seen to work from fresh data. */
  logins: z.array(loginSchema).optional(),
});
export type AgentsAccount = z.infer<typeof agentsSchema>;

const commitSchema = z.object({
  /** Empty when the run ended before the commit was known. */
  sha: z.string().regex(/^([a-f0-9]{40}|[a-f0-9]{64})?$/),
  /** What the user called it: a branch, a ref or "working tree". */
  label: z.string().optional(),
});
export type Commit = z.infer<typeof commitSchema>;

export const reportSchema = z.object({
  version: z.literal(1),
  /** A review of a whole repository, which has no base. What replays confirm is `preexisting` there, and blocks. */
  scope: z.literal("repository").optional(),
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
  /** Absent when memory has none. `unrelated` counts those whose code the change leaves alone. */
  guards: z.object({ entries: z.array(guardRunSchema), unrelated: count }).optional(),
  differences: z.array(differenceSchema),
  notes: z.array(noteSchema),
  /** Notes that are left out of `notes`, since the team has turned them down before. */
  dismissedNotes: z.array(noteSchema.extend({ dismissed: dismissalSchema })).optional(),
  impact: impactSchema.optional(),
  /** What was read of production. */
  telemetry: z.object({ sources: z.array(z.string()), requests: count }).optional(),
  /** Absent when no model is named. */
  agents: agentsSchema.optional(),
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
