import { z } from "zod";
import { configSchema } from "./config.ts";
import { mocksSchema } from "./mock.ts";
import { findingKindSchema } from "./report.ts";
import { envSchema, stepSchema } from "./step.ts";

/** It holds the files that its mocks named. */
export const maxReproductionBytes = 32 * 1024 * 1024;
/** It may hold all that an explorer did since a reset. */
export const maxReproductionSteps = 20_000;

/** A file that replays one finding. Its `workflow` can be pasted under `workflows:` as it is. */
export const reproductionSchema = z.strictObject({
  version: z.literal(1, "must be 1"),
  finding: z.strictObject({
    id: z.string(),
    kind: findingKindSchema,
    title: z.string(),
    /** A digest that tells this failure from another. */
    signature: z.string(),
    /** It did not strike in every replay. */
    unsteady: z.boolean().optional(),
  }),
  /** What base did, so that a replay can tell an old failure from a new one, and a mended route from a removed one. */
  onBase: z.strictObject({ signatures: z.array(z.string()), status: z.int().optional() }).optional(),
  head: z.string().optional(),
  base: z.string().optional(),
  /** Only when they did not come from head's own config. */
  services: configSchema.shape.services,
  compose: configSchema.shape.compose,
  timeouts: configSchema.shape.timeouts,
  decoys: configSchema.shape.decoys,
  /** The change edited this workflow, so its expectations do not count. */
  waived: z.boolean().optional(),
  /** Absent when the app fails before any step. */
  workflow: z
    .strictObject({
      name: z.string(),
      env: envSchema.optional(),
      steps: z.array(stepSchema).min(1).max(maxReproductionSteps),
    })
    .optional(),
  mocks: mocksSchema.optional(),
});
export type Reproduction = z.infer<typeof reproductionSchema>;
