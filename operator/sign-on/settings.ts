import { z } from "zod";
import { durationPattern } from "../../lib/duration.ts";

const names = z.array(z.string().min(1));

export const signOnSchema = z.strictObject({
  issuer: z.url({ protocol: /^https?$/ }),
  clientId: z.string().min(1),
  /** Absent for a public client. */
  clientSecretFile: z.string().optional(),
  scopes: z.array(z.string().regex(/^\S+$/)),
  groupsClaim: z.string().min(1),
  sessionLength: z.string().regex(durationPattern).regex(/[1-9]/),
  access: z.array(z.strictObject({ groups: names.min(1), repositories: names.min(1) })),
  auditors: names,
});
export type SignOnSettings = z.infer<typeof signOnSchema>;

export const signOnValuesSchema = signOnSchema.omit({ clientSecretFile: true }).extend({
  issuer: z.string().regex(/^(https?:\/\/[^\s@?#]+)?$/),
  clientId: z.string(),
  clientSecret: z.strictObject({ name: z.string(), key: z.string().min(1) }),
});
