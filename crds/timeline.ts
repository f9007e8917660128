import { z } from "zod";
import { evidencePathSchema } from "./report.ts";
import { stepSchema } from "./step.ts";

const eventSchema = z.object({
  /** Milliseconds since the first step began. */
  at: z.number(),
  /** `network` is a request to the app, and `call` one from it to an outside host. `log` is a line of a server. */
  kind: z.enum(["network", "console", "page-error", "log", "output", "exit", "call", "span"]),
  text: z.string(),
  durationMs: z.number().optional(),
  isError: z.boolean(),
});
export type TimelineEvent = z.infer<typeof eventSchema>;

const timelineStepSchema = z.object({
  step: stepSchema,
  at: z.number(),
  durationMs: z.number(),
  outcome: z.enum(["passed", "failed", "blocked"]),
  /** Screenshots. One step's `after` is the next one's `before`. */
  before: evidencePathSchema.optional(),
  after: evidencePathSchema.optional(),
  /** In order of time. */
  events: z.array(eventSchema),
  /** How many more events there were than are kept. */
  dropped: z.int().min(0),
});

/** One pass through a workflow on one side: the steps that were tried, and all that happened during each. */
export const timelineSchema = z.object({ version: z.literal(1), steps: z.array(timelineStepSchema) });
export type Timeline = z.infer<typeof timelineSchema>;
