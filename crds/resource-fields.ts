// What both custom resources are made of.
import { z } from "zod";
import { durationPattern, parseDuration } from "../lib/duration.ts";

export const celRules = (...rules: { rule: string; message: string }[]) => ({ "x-kubernetes-validations": rules });

/** The API server's own complaint about a pattern only quotes it, so a rule says the same in words. */
export const matching = (pattern: RegExp, maxLength: number, message: string) =>
  z
    .string()
    .max(maxLength)
    .regex(pattern, message)
    .meta(celRules({ rule: `self.matches(r'${pattern.source}')`, message }));

export function durationBetween(shortest: string, longest: string) {
  const message = `must be a duration from ${shortest} to ${longest}, such as 20m or 1h30m`;
  const inRange = (ms: number) => ms >= parseDuration(shortest) && ms <= parseDuration(longest);
  const bounds = `duration(self) >= duration('${shortest}') && duration(self) <= duration('${longest}')`;
  return z
    .string()
    .max(32)
    .regex(durationPattern, { message, abort: true })
    .refine((text) => inRange(parseDuration(text)), message)
    .meta(celRules({ rule: `self.matches(r'${durationPattern.source}') && ${bounds}`, message }));
}

export const repositorySchema = matching(
  /^https?:\/\/[A-Za-z0-9][A-Za-z0-9.-]*(:[0-9]{1,5})?(\/[A-Za-z0-9._~-]+)+\/?$/,
  400,
  "must be an HTTP or HTTPS URL without credentials, such as https://github.com/acme/store",
);

export const time = z.string().meta({ format: "date-time" });
export const count = z.int32().min(0);

export const conditionOfType = <const Types extends readonly string[]>(types: Types) =>
  z.object({
    type: z.enum(types).describe("What the condition is about."),
    status: z.enum(["True", "False", "Unknown"]).describe("Whether it holds."),
    reason: z.string().describe("Why, in one word."),
    message: z.string().describe("Why, in a sentence."),
    observedGeneration: z.int().describe("The generation of the spec that it is about."),
    lastTransitionTime: time.describe("When its status last changed."),
  });

export const conditionList = <Schema extends z.ZodType>(condition: Schema) =>
  z
    .array(condition)
    .optional()
    .meta({ "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["type"] });

export interface Metadata {
  name: string;
  namespace: string;
  uid: string;
  generation: number;
  resourceVersion: string;
  creationTimestamp?: string;
  deletionTimestamp?: string;
  finalizers?: string[];
  annotations?: Record<string, string>;
  ownerReferences?: { kind: string; name: string; uid: string }[];
}
