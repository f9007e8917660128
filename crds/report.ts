import { z } from "zod";
import { originSchema, ruleSchema } from "./rule.ts";
import { stepSchema } from "./step.ts";
import { type Reason, reasons } from "./verdict.ts";
import { reasonSchema, verdictSchema } from "./verdict-schemas.ts";

/** Relative to the report. The narrow alphabet makes it safe as a file name and in a URL. */
export const evidencePathSchema = z
  .string()
  .max(200)
  .regex(/^[a-z0-9][a-z0-9._-]*(\/[a-z0-9][a-z0-9._-]*)*$/);

export const sideRoleSchema = z.enum(["head", "base"]);
export type SideRole = z.infer<typeof sideRoleSchema>;

const bothSides = <T extends z.ZodType>(schema: T) =>
  z.object({ head: schema.describe("On head"), base: schema.describe("On base") });

const evidenceSchema = z.object({
  kind: z
    .enum(["screenshot", "trace", "log", "timeline", "har", "pixel-diff"])
    .describe("A trace is Playwright's, and a pixel-diff marks where two screenshots differ"),
  side: sideRoleSchema.describe("The side on which it was recorded"),
  path: evidencePathSchema.describe("The file, relative to the report"),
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

const placeSchema = z.object({
  file: z.string().describe("Relative to the project's folder"),
  line: lineSchema.describe("Counted from 1"),
});
export type Place = z.infer<typeof placeSchema>;

const locationSchema = placeSchema.extend({
  method: z
    .enum(["stack", "reach"])
    .describe("stack: a stack trace names the line. reach: it is a changed line that ran on the way to the failure"),
});
export type Location = z.infer<typeof locationSchema>;

const diagnosisSchema = z.object({
  cause: z
    .enum(["missing-variable", "unmocked-host", "refused-download", "port", "memory", "missing-program"])
    .describe("What the log points to"),
  text: z.string().describe("The cause in words"),
  snippet: z.string().optional().describe("YAML to paste into trialrun.yaml"),
});
export type Diagnosis = z.infer<typeof diagnosisSchema>;

const fixSchema = z.object({
  summary: z.string().describe("What the patch does, in the model's words"),
  patch: evidencePathSchema.describe("A file for git apply on head, in the project's folder"),
  edits: z
    .array(
      placeSchema.extend({
        endLine: lineSchema.describe("The last line that is replaced"),
        text: z.string().describe("Replaces the lines from line to endLine. Each of its lines ends in a newline"),
      }),
    )
    .describe("The same change, as replacements of head's lines"),
  checked: z
    .array(z.string())
    .describe('What passed on the patched side, such as "the reproduction" and "2 declared workflows"'),
});
export type Fix = z.infer<typeof fixSchema>;

const dismissalSchema = z.object({
  reason: z.string().describe("Why it was dismissed"),
  origin: originSchema.describe("Who dismissed it, and where"),
});

const findingSchema = z.object({
  id: z
    .string()
    .regex(/^[a-f0-9]{10}$/)
    .describe("Stays the same from push to push"),
  kind: findingKindSchema.describe("The check that failed"),
  attribution: attributionSchema.describe("Which side the replays showed the failure on"),
  blocking: z.boolean().describe("Whether it fails the run"),
  title: z.string().describe("The failure in one line"),
  workflow: z
    .string()
    .optional()
    .describe("The workflow that showed it. Absent when the app failed before any could run"),
  steps: z
    .array(stepSchema)
    .describe("From fresh data to the failure, login included. The last is the step that failed"),
  expected: z.string().describe("What should have happened"),
  actual: z.string().describe("What happened"),
  log: z.string().optional().describe("The last lines that the app printed around the failure"),
  caveat: z.string().optional().describe("Why the failure does not block, when the attribution alone does not say"),
  byModel: z.boolean().optional().describe("A model chose the steps"),
  remembered: originSchema.optional().describe("The merge that once fixed this failure, whose steps were remembered"),
  dismissed: dismissalSchema
    .optional()
    .describe("It was dismissed on an earlier change. blocking says whether it counts all the same"),
  location: locationSchema.optional().describe("The line at fault, in the commit that fails"),
  code: z.string().optional().describe("The code on the line of location"),
  fix: fixSchema
    .optional()
    .describe("A patch that a model wrote, and that passed on a side of its own. The verdict stands"),
  diagnosis: diagnosisSchema.optional().describe("The likely cause of a build or start that fails"),
  alsoSeen: z.array(z.string()).optional().describe("Other routes and workflows that show the same root cause"),
  shrunkFrom: count.optional().describe("How many steps there were before shrinking, when it removed steps or input"),
  curl: z.string().optional().describe("A shell command, where one request shows the failure"),
  playwrightTest: evidencePathSchema
    .optional()
    .describe("A spec for @playwright/test, to run against the app at BASE_URL. You provide the data and the mocks"),
  replays: bothSides(
    z.object({ failed: count.describe("How many replays failed"), total: count.describe("How many replays ran") }),
  ).describe("The replays from fresh data that decided the attribution"),
  reproduction: evidencePathSchema.describe("A file for trialrun replay, with the steps, the mocks and both commits"),
  evidence: z.array(evidenceSchema).describe("What was recorded of the failure"),
});
export type Finding = z.infer<typeof findingSchema>;

export const outcomeSchema = z.enum(["passed", "failed", "blocked", "not-run"]);
export type Outcome = z.infer<typeof outcomeSchema>;

const workflowRunSchema = z.object({
  name: z.string().describe("The workflow's name"),
  origin: z.enum(["base", "head", "explorer"]).describe("The commit whose config declares it, or an explorer"),
  waived: z.boolean().describe("Head edited or removed this workflow, so base's expectations no longer count"),
  steps: count.describe("How many steps it has"),
  head: outcomeSchema.describe("How it ended on head"),
  base: outcomeSchema.describe("How it ended on base"),
  evidence: z.array(evidenceSchema).describe("What was recorded of it"),
});
export type WorkflowRun = z.infer<typeof workflowRunSchema>;

const notReachedSchema = z.object({
  kind: z
    .enum(["unmocked-host", "refused-download", "side", "workflow", "login-wall", "budget"])
    .describe("What stood in the way"),
  subject: z.string().describe("The host, side, workflow or page that it is about"),
  detail: z.string().describe("What was not tried, and why"),
});
export type NotReached = z.infer<typeof notReachedSchema>;

/** Something that head does otherwise than base, steadily. Most are intended, so none blocks. */
const differenceSchema = z.object({
  kind: z
    .enum([
      "response",
      "page-text",
      "page-structure",
      "screenshot",
      "command-output",
      "latency",
      "outbound-call",
      "behaviour",
      "tests",
    ])
    .describe("What was compared"),
  prominent: z
    .string()
    .optional()
    .describe("It would be a finding, but the change gives a sign that it is intended. This names the sign"),
  workflow: z.string().describe("The workflow that showed it"),
  step: stepSchema.describe("The first step that shows it"),
  title: z.string().describe('One line, such as "now calls a new host, api.tracker.example"'),
  base: z.string().describe("What base had. It may be several lines, or empty"),
  head: z.string().describe("What head had. It may be several lines, or empty"),
  evidence: z.array(evidenceSchema).describe("What was recorded of it"),
});
export type Difference = z.infer<typeof differenceSchema>;

const reachMethodSchema = z.enum(["measured", "inferred", "unknown"]);
const rangesSchema = z.array(z.tuple([lineSchema, lineSchema]));

const reachSchema = z.object({
  method: reachMethodSchema.describe("How the summary is known"),
  summary: z.string().describe('Such as "31 of 40 changed lines ran; refund.ts 18-26 did not."'),
  files: z
    .array(
      z.object({
        path: z.string().describe("Relative to the project's folder"),
        method: reachMethodSchema.describe("How this file's reach is known"),
        ran: rangesSchema.describe("The first and last line of each range that ran, in head's file"),
        missed: rangesSchema.describe("The same for the ranges that did not run"),
      }),
    )
    .describe("Each changed file. A changed line in neither list is not code, or could not be measured"),
  diff: evidencePathSchema.optional().describe("A file with the change as a unified diff"),
});
export type Reach = z.infer<typeof reachSchema>;

/** What became of a finding of an earlier commit, when its reproduction was replayed on this head. */
const recheckSchema = z.object({
  id: z.string().describe("The earlier finding's id"),
  result: z.enum(["passed", "failed", "blocked"]).describe("How its replay ended on this head"),
});
export type Recheck = z.infer<typeof recheckSchema>;

/** What became of a mended bug whose code the change touches or leads to. */
const guardRunSchema = z.object({
  id: z.string().describe("The guard's id"),
  title: z.string().describe("The title of the bug that was fixed"),
  origin: originSchema.describe("The merge that fixed it"),
  result: z
    .enum(["held", "back", "stale", "not-run"])
    .describe("held: it is still fixed. stale: its steps can no longer tell"),
  finding: z.string().optional().describe("The id of the finding, for a bug that is back"),
  detail: z.string().optional().describe("Why it is stale, or did not run"),
});
export type GuardRun = z.infer<typeof guardRunSchema>;

const noteSchema = z.object({
  id: z
    .string()
    .optional()
    .describe("To dismiss a note that was read. It rests on the file, the line's code and the rule"),
  text: z.string().describe("The note in words"),
  basis: z
    .enum(["read", "production"])
    .optional()
    .describe(
      "read: a model or a rule read it, and nothing ran. production: it is about shipped code. Otherwise it is about the run",
    ),
  location: placeSchema.optional().describe("The line in head that it is about"),
  code: z.string().optional().describe("The code on that line"),
  rule: ruleSchema.pick({ id: true, text: true, origin: true }).optional().describe("The rule that the line breaks"),
});
export type Note = z.infer<typeof noteSchema>;

/** Steps that get through the app's login. */
export const loginSchema = z.object({
  name: z.string().describe("The user's name"),
  steps: z.array(stepSchema).describe("The steps that log in"),
});
export type Login = z.infer<typeof loginSchema>;

/** Something that leads to changed code, by the code graph. Its place is in head. */
const impactedSchema = placeSchema.extend({
  kind: z.enum(["route", "page", "command", "function"]).describe("What leads to the change"),
  name: z.string().describe('Such as "POST /api/orders/:id", "/checkout" or "Cart.total"'),
  service: z.string().optional().describe("The service that has it"),
  via: z
    .array(z.string())
    .describe("The names on the way from it to the changed code, which is the last. Empty when it is changed itself"),
  traffic: z
    .object({
      requests: count.describe("How many requests it got"),
      failures: count.describe("How many were answered with a 5xx"),
    })
    .optional()
    .describe("Its use in production, as far as telemetry shows it"),
});
export type Impacted = z.infer<typeof impactedSchema>;

const impactSchema = z.object({
  entries: z.array(impactedSchema).describe("The busiest first, and then the nearest. Their places are in head"),
  omitted: count.describe("How many more there are"),
  skipped: z
    .array(z.object({ path: z.string().describe("The file"), reason: z.string().describe("Why it was left out") }))
    .describe("Source files that are not in the graph"),
});
export type Impact = z.infer<typeof impactSchema>;

const investigationSchema = z.object({
  suspicion: z.string().describe("In the model's words"),
  location: placeSchema.optional().describe("The line that it suspects"),
  outcome: z
    .enum(["found", "held", "open"])
    .describe("held: the steps ran on head, and the change broke none of them. open: nothing ran that could tell"),
  finding: z.string().optional().describe("The id of what was found"),
  detail: z.string().optional().describe("Why it is open, or why what failed is no finding"),
  steps: z.array(stepSchema).describe("As they were performed, never as the model told them"),
  env: z.record(z.string(), z.string()).optional().describe("The variables that it set, such as feature flags"),
  mocked: z.array(z.string()).optional().describe("The hosts whose mocks it wrote"),
  evidence: z.array(evidenceSchema).describe("What was recorded of it"),
});
export type Investigation = z.infer<typeof investigationSchema>;

const agentsSchema = z.object({
  model: z.string().describe("The model's name"),
  usage: z
    .object({
      calls: count.describe("Calls to the model"),
      inputTokens: count.describe("Tokens that it read"),
      outputTokens: count.describe("Tokens that it wrote"),
      steps: count.describe("Steps that the agents performed"),
    })
    .describe("What the agents spent"),
  problems: z.array(z.string()).describe("What kept the agents from a part of their work, a sentence each"),
  investigations: z.array(investigationSchema).describe("Each suspicion, and what came of trying it"),
  withheld: z
    .array(
      z.object({
        finding: z.string().describe("The id of the finding that it was for"),
        reason: z.string().describe("Why it is not offered"),
      }),
    )
    .describe("Patches that were written and are not offered"),
  config: z
    .object({ yaml: z.string().describe("Its text"), path: evidencePathSchema.describe("The same as a file") })
    .optional()
    .describe("A trialrun.yaml that started an app which detection could not start"),
  logins: z
    .array(loginSchema)
    .optional()
    .describe("Logins that the agents worked out, and that were seen to work from fresh data"),
});
export type AgentsAccount = z.infer<typeof agentsSchema>;

const commitSchema = z.object({
  sha: z
    .string()
    .regex(/^([a-f0-9]{40}|[a-f0-9]{64})?$/)
    .describe(
      "Empty when the run ended before the commit was known. For the working tree, the commit that it stands on",
    ),
  label: z.string().optional().describe('What the user called it: a branch, a ref or "working tree"'),
});
export type Commit = z.infer<typeof commitSchema>;

export const reportSchema = z.object({
  version: z.literal(1).describe("The version of this format"),
  scope: z
    .literal("repository")
    .optional()
    .describe(
      "Set in a review of a whole repository, which has no base. A confirmed finding is preexisting there, and blocks",
    ),
  verdict: verdictSchema.describe("How the run ended"),
  reason: reasonSchema.describe("Why it has that verdict"),
  summary: z.string().describe("The reason in words. One line, except for config errors, which take a line each"),
  score: z.int().min(0).max(5).describe("From 0 to 5, where 5 means that nothing stands against the change"),
  head: commitSchema.describe("The commit that was tried"),
  base: commitSchema.describe("The merge base that it was compared with"),
  findings: z.array(findingSchema).describe("The failures that were replayed"),
  rechecked: z
    .array(recheckSchema)
    .optional()
    .describe("The findings of earlier commits of the same change, replayed on this head"),
  guards: z
    .object({
      entries: z.array(guardRunSchema).describe("Those whose code the change touches or leads to"),
      unrelated: count.describe("How many others there are"),
    })
    .optional()
    .describe("Replays of bugs that were fixed once. Absent when memory has none"),
  differences: z.array(differenceSchema).describe("What head steadily does otherwise than base. None blocks"),
  notes: z.array(noteSchema).describe("What was only read, and remarks on the run. None blocks"),
  dismissedNotes: z
    .array(noteSchema.extend({ dismissed: dismissalSchema.describe("The dismissal that withheld it") }))
    .optional()
    .describe("Up to 20 notes that are left out of notes, since the team has dismissed them before"),
  impact: impactSchema.optional().describe("What leads to the change, by the code graph. It does not say what ran"),
  telemetry: z
    .object({
      sources: z.array(z.string()).describe("The names of the sources"),
      requests: count.describe("How many requests they held"),
    })
    .optional()
    .describe("What was read of production traffic"),
  agents: agentsSchema.optional().describe("What the model did. Absent when none is named"),
  ran: z
    .object({
      services: z
        .array(
          z.object({
            name: z.string().describe("The service's name"),
            side: sideRoleSchema.describe("The side that had it"),
            commands: z.array(z.string()).describe("The commands that built and started it"),
            image: z.string().optional().describe("By digest, for a service that ran an image as it is"),
          }),
        )
        .describe("Each service of each side"),
      workflows: z.array(workflowRunSchema).describe("Each workflow, and how it ended on both sides"),
      mocks: z
        .array(
          z.object({
            host: z.string().describe("The host, or SMTP for mail"),
            calls: count.describe("How often it was called"),
          }),
        )
        .describe("The outside hosts that mocks answered for"),
      downloads: z
        .array(z.object({ host: z.string().describe("The host"), calls: count.describe("How often it was called") }))
        .describe("The hosts that install and build downloaded from"),
    })
    .describe("What the run did"),
  notReached: z.array(notReachedSchema).describe("What the run did not do"),
  reach: reachSchema.describe("Which changed lines ran"),
  isolation: z
    .object({
      method: z.enum(["cluster", "bubblewrap", "none"]).describe("The kind of sandbox"),
      isolated: z.boolean().describe("False when the app ran with the user's access"),
    })
    .nullable()
    .describe("What held the app in. Null when the run ended before a sandbox existed"),
  timings: z.record(z.string(), z.number()).describe("Milliseconds by phase, and total"),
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
