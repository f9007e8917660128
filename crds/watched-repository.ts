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
  paths: list("Globs. A changed file must match one."),
  ignorePaths: list("Globs of changed files that do not count."),
  labels: list("The pull request must have one of these."),
  ignoreLabels: list("The pull request must have none of these."),
  authors: list("Logins. The author must be one of these."),
  ignoreAuthors: list("Logins. The author must be none of these."),
  drafts: z.boolean().optional().describe("Drafts are run too."),
});
export type Filters = z.infer<typeof filtersSchema>;

// The API server fills in a default only where the parent exists, so each group has a default of its own.
const group = <Shape extends z.ZodRawShape>(shape: Shape) => z.strictObject(shape).prefault({} as never);

export const watchSpecSchema = z
  .strictObject({
    repository: repositorySchema,
    filters: group(filtersSchema.shape),
    advisory: z.boolean().optional().describe("The check passes whatever the verdict."),
    run: group(runSettings).describe("For each run."),
    pollInterval: durationBetween("1s", "24h").default("1m").describe("Polling also makes up for lost webhooks."),
    retention: group({
      open: durationBetween("1s", "8760h").default("336h").describe("For a finished run of an open pull request."),
      closed: durationBetween("0s", "8760h")
        .default("0s")
        .describe("For a finished run, once its pull request is closed."),
    }),
    learn: z.boolean().optional().describe("With false, no comment or reaction is learned from. Commands still work."),
    suspend: z.boolean().optional().describe("No run is made, changed or removed."),
  })
  .meta(
    celRules({
      rule: "self.repository == oldSelf.repository",
      message: "repository cannot change: make another WatchedRepository",
    }),
  );
export type WatchSpec = z.infer<typeof watchSpecSchema>;

export const watchStatusSchema = z.object({
  observedGeneration: z.int().default(-1),
  openPullRequests: count.optional(),
  memoryUrl: z
    .string()
    .optional()
    .describe("For trialrun rules --cluster. Whoever has it can read the repository's memory."),
  conditions: conditionList(conditionOfType(["Ready", "Stalled"])),
});
export type WatchStatus = z.infer<typeof watchStatusSchema>;

export interface WatchedRepository {
  apiVersion: string;
  kind: "WatchedRepository";
  metadata: Metadata;
  spec: WatchSpec;
  status: WatchStatus;
}
