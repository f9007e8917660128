import { z } from "zod";
import { runSettings } from "./pull-request-run.ts";
import {
  celRules,
  conditionList,
  conditionOfType,
  count,
  durationBetween,
  type Metadata,
  repositorySchema,
} from "./resource-fields.ts";

const list = (description: string) => z.array(z.string().min(1).max(256)).max(100).optional().describe(description);

const filtersSchema = z.strictObject({
  baseBranches: list("Globs. The base branch must match one."),
  paths: list(
    "Globs. A changed file must match one, and none of ignorePaths. A change of 3000 files or more is always run.",
  ),
  ignorePaths: list("Globs of changed files that do not count."),
  labels: list("The pull request must have one of these."),
  ignoreLabels: list("The pull request must have none of these."),
  authors: list("Logins. The author must be one of these."),
  ignoreAuthors: list("Logins, such as dependabot[bot]. The author must be none of these."),
  drafts: z.boolean().optional().describe("Drafts are run too."),
});
export type Filters = z.infer<typeof filtersSchema>;

// The API server fills in a default only where the parent exists, so each group has a default of its own.
const group = <Shape extends z.ZodRawShape>(shape: Shape) => z.strictObject(shape).prefault({} as never);

export const watchSpecSchema = z
  .strictObject({
    repository: repositorySchema.describe(
      "The repository's URL. It must be on github.url and allowed for this namespace by policy.access. It cannot be changed.",
    ),
    filters: group(filtersSchema.shape).describe("Which pull requests are run. Without filters, all but drafts."),
    advisory: z.boolean().optional().describe("The check passes whatever the verdict."),
    run: group(runSettings).describe("Settings for each run. With config, the check is named trialrun/custom."),
    pollInterval: durationBetween("1s", "24h")
      .default("1m")
      .describe("How often GitHub is asked for changes. Polling also makes up for lost webhooks."),
    retention: group({
      open: durationBetween("1s", "8760h")
        .default("336h")
        .describe("While the pull request is open. Once its run is deleted, a commit is not run again unasked."),
      closed: durationBetween("0s", "8760h").default("0s").describe("After the pull request is closed."),
    }).describe("How long finished runs, and so their evidence, are kept."),
    learn: z
      .boolean()
      .optional()
      .describe("With false, no comment or reaction is learned from. Commands and merged fixes still write to memory."),
    suspend: z.boolean().optional().describe("While this is true, no run is made, changed or removed."),
  })
  .meta(
    celRules({
      rule: "self.repository == oldSelf.repository",
      message: "repository cannot change: make another WatchedRepository",
    }),
  );
export type WatchSpec = z.infer<typeof watchSpecSchema>;

export const watchStatusSchema = z.object({
  observedGeneration: z
    .int()
    .default(-1)
    .describe("The generation of the spec that this status is about. -1 until the operator has seen it."),
  openPullRequests: count.optional().describe("How many pull requests were open at the last poll."),
  memoryUrl: z
    .string()
    .optional()
    .describe("For trialrun rules --cluster. Whoever has it can read the repository's memory."),
  conditions: conditionList(conditionOfType(["Ready", "Stalled"])).describe(
    "Ready while it is watching. Stalled when it cannot until something is changed.",
  ),
});
export type WatchStatus = z.infer<typeof watchStatusSchema>;

export interface WatchedRepository {
  apiVersion: string;
  kind: "WatchedRepository";
  metadata: Metadata;
  spec: WatchSpec;
  status: WatchStatus;
}
