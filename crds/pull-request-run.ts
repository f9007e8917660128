import { z } from "zod";
import { attributionSchema, findingKindSchema } from "./report.ts";
import {
  celRules,
  conditionList,
  conditionOfType,
  count,
  durationBetween,
  type Metadata,
  matching,
  repositorySchema,
  time,
} from "./resource-fields.ts";
import { reasonSchema, verdictSchema } from "./verdict-schemas.ts";

export const apiGroup = "trialrun.dev";
export const apiVersionName = "v1alpha1";

/** Any new value of this annotation starts a new attempt. */
export const rerunAnnotation = `${apiGroup}/rerun`;

export const maxFindingsInStatus = 10;
export const longestKeep = "168h";

const refSchema = matching(
  /^[^-\p{Cc} ~^:?*[\\][^\p{Cc} ~^:?*[\\]*$/u,
  1024,
  "must be a branch, a tag or a full commit SHA, and must not start with a dash",
);

const treeSchema = z
  .string()
  .max(40)
  .regex(/^[a-f0-9]{40}$/);
export const uploadSchema = z.strictObject({
  headTree: treeSchema.describe("The id of head's git tree."),
  baseTree: treeSchema.describe("The id of base's git tree."),
  ownCommits: z.boolean().optional().describe("The sender vouches that the files are no fork's."),
});

/** What a WatchedRepository sets for its runs. */
export const runSettings = {
  config: z.looseObject({}).optional().meta({
    description: "Merged over trialrun.yaml on both sides: maps are merged, and lists and scalars are replaced.",
    "x-kubernetes-preserve-unknown-fields": true,
  }),
  timeout: durationBetween("1s", "24h")
    .default("20m")
    .describe("For one attempt, counted from when it gets its place in the queue. At most 24h."),
  keepFor: durationBetween("0s", longestKeep)
    .default("0s")
    .describe("How long the namespace outlives the verdict, with head up. At most 168h."),
};

const uploadIsNotPosted = "cannot have both upload and pullRequest";
const needsCommits = "needs pullRequest, or both head and base";

export const specSchema = z
  .strictObject({
    repository: repositorySchema.describe(
      "The repository's HTTP or HTTPS URL, without credentials. With head and base, it may be on any git host that policy allows.",
    ),
    pullRequest: z
      .int32()
      .min(1)
      .optional()
      .describe("The pull request to run. Without it, give head and base, and nothing is posted."),
    head: refSchema
      .optional()
      .describe("A branch, a tag, a full ref or all 40 characters of a commit. By default, the pull request's head."),
    base: refSchema
      .optional()
      .describe(
        "A ref like head. Head is compared with the merge base of the two. By default, the pull request's base.",
      ),
    config: runSettings.config,
    upload: uploadSchema
      .optional()
      .describe("Set by trialrun run --cluster, which sends these git trees in place of a fetch."),
    timeout: runSettings.timeout,
    keepFor: runSettings.keepFor,
    needsApproval: z
      .boolean()
      .optional()
      .describe(
        "While this is true, the run stays Pending with no time limit, and nothing of the branch is fetched or run.",
      ),
  })
  .refine((spec) => spec.pullRequest !== undefined || (spec.head && spec.base), needsCommits)
  .refine((spec) => !spec.upload || spec.pullRequest === undefined, uploadIsNotPosted)
  .meta(
    celRules(
      { rule: "has(self.pullRequest) || (has(self.head) && has(self.base))", message: needsCommits },
      { rule: "!has(self.upload) || !has(self.pullRequest)", message: uploadIsNotPosted },
    ),
  );
export type RunSpec = z.infer<typeof specSchema>;

const conditionSchema = conditionOfType([
  "Ready",
  "Reconciling",
  "Stalled",
  "Finished",
  "Isolated",
  "Published",
  "SandboxStuck",
]);
export type Condition = z.infer<typeof conditionSchema>;

const dismissalSchema = z.object({
  id: z.string().describe("The id of the finding or the note."),
  by: z.string().describe("The login of the maintainer who dismissed it."),
  reason: z.string().describe("The reason that they gave."),
});
export type Dismissal = z.infer<typeof dismissalSchema>;

const findingSummarySchema = z.object({
  id: z.string().describe("Stays the same from push to push."),
  kind: findingKindSchema.describe("The check that failed."),
  attribution: attributionSchema.describe("Which side the replays showed the failure on."),
  blocking: z.boolean().describe("Whether it fails the run."),
  title: z.string().describe("The failure in one line."),
  steps: z.array(z.string()).describe("The steps to the failure, in words."),
  expected: z.string().describe("What should have happened."),
  actual: z.string().describe("What happened."),
});
export type FindingSummary = z.infer<typeof findingSummarySchema>;

const phaseSchema = z.enum(["Pending", "Provisioning", "Running", "Finished"]);
export type RunPhase = z.infer<typeof phaseSchema>;

export const statusSchema = z.object({
  // Without a default, kstatus calls a run healthy until the operator has first seen it.
  observedGeneration: z
    .int()
    .default(-1)
    .describe("The generation of the spec that this status is about. -1 until the operator has seen it."),
  phase: phaseSchema
    .optional()
    .describe("Pending while the commits are found, and while the run waits for approval or a place."),
  verdict: verdictSchema.optional().describe("Set once the run has finished."),
  reason: reasonSchema.optional().describe("Why the run has its verdict."),
  message: z.string().optional().describe("What the run is doing, or the reason in words."),
  queuePosition: count.optional().describe("While the run waits for a place: 1 is next."),
  score: count.max(5).optional().describe("From 0 to 5. Set once the run has finished."),
  attempt: count.optional().describe("Rises with each change of inputs, each rerun and each lost sandbox."),
  restarts: count.optional().describe("How many attempts with the present inputs lost their sandbox."),
  inputsDigest: z.string().optional().describe("A digest of the inputs that this attempt runs."),
  startTime: time.optional().describe("When this attempt got its place, or until then, when it began to wait."),
  completionTime: time.optional().describe("When this attempt got its verdict."),
  headSha: z.string().optional().describe("The commit that this attempt tries."),
  headRef: z.string().optional().describe("The ref that headSha was read from."),
  baseSha: z.string().optional().describe("The tip of the base."),
  baseRef: z.string().optional().describe("The ref that baseSha was read from."),
  ownCommits: z
    .boolean()
    .optional()
    .describe("Both commits are known to be no fork's, so registry credentials serve the run."),
  mergeBaseSha: z.string().optional().describe("The commit that head is compared with."),
  namespace: z.string().optional().describe("This attempt's sandbox. The name stays after the namespace has gone."),
  findingCounts: z
    .object({
      blocking: count.describe("Findings that fail the run."),
      introduced: count.describe("Findings on head alone."),
      preexisting: count.describe("Findings on both sides."),
      fixed: count.describe("Findings on base alone."),
      flaky: count.describe("Findings too unsteady to attribute."),
      unattributed: count.describe("Findings that could not be compared with base."),
    })
    .optional()
    .describe("Blocking findings, and all findings by attribution."),
  findings: z
    .array(findingSummarySchema)
    .max(maxFindingsInStatus)
    .optional()
    .describe(
      "The first 10 findings, blocking ones first, with texts cut to 300 characters. Their text comes from the branch.",
    ),
  pageUrl: z.string().optional().describe("The page that follows the run live, through all its attempts."),
  reportUrl: z
    .string()
    .optional()
    .describe("The address of report.json. The page index.html and the evidence paths are relative to it."),
  accessUrl: z.string().optional().describe("For trialrun logs, open and run --cluster. Whoever has it can use them."),
  memoryUrl: z
    .string()
    .optional()
    .describe("For trialrun rules --cluster. Whoever has it can read the repository's memory."),
  previewUrl: z
    .string()
    .optional()
    .describe("The address of the kept head, while it is up and previews have a domain."),
  advisory: z.boolean().optional().describe("Its WatchedRepository lets the check pass, whatever the verdict."),
  dismissed: z
    .array(dismissalSchema)
    .optional()
    .describe("Findings that no longer fail the check, and notes. The verdict stays."),
  conditions: conditionList(conditionSchema).describe(
    "Wait for Finished to get any verdict, and for Ready to get one that passes.",
  ),
});
export type RunStatus = z.infer<typeof statusSchema>;

export interface PullRequestRun {
  apiVersion: string;
  kind: "PullRequestRun";
  metadata: Metadata;
  spec: RunSpec;
  status: RunStatus;
}
