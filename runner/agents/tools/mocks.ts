import { z } from "zod";
import { hostPatternSchema, type Mocks } from "../../../crds/mock.ts";
import { requestLinePattern } from "../../../crds/step.ts";

/** A small part of what mocks can do, which a model gets right and which names no file. */
export const plainMocksSchema = z
  .array(
    z.strictObject({
      host: hostPatternSchema.describe("Such as api.example.com"),
      when: z
        .string()
        .regex(requestLinePattern, "must be a method and a path")
        .optional()
        .describe("Such as POST /v1/charges. Without it, every call matches"),
      status: z.int().min(200).max(599).optional(),
      json: z.unknown().optional(),
    }),
  )
  .max(20)
  .describe("Replies for outside hosts");

export function mocksOf(rules: z.infer<typeof plainMocksSchema> = []): Mocks {
  const rulesFor = (wanted: string) =>
    rules
      .filter(({ host }) => host === wanted)
      .map(({ host: _, when, ...reply }) => ({ ...(when && { when }), reply }));
  return Object.fromEntries(rules.map(({ host }) => [host, rulesFor(host)]));
}
