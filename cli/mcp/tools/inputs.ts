import { z } from "zod";

const ref = z.string().max(250).regex(/^[^-]/, "must be a branch, a tag or a commit");

export const head = ref.optional().describe("A branch, tag or commit. Leave it out for the working tree");

export const pr = z
  .int()
  .min(1)
  .max(999_999_999)
  .optional()
  .describe("The number of a pull request to fetch, in place of head");

export const base = ref
  .optional()
  .describe("The branch that the change would merge into. By default the default branch");

export const findingId = z
  .string()
  .regex(/^[a-f0-9]{10}$/, "must be a finding's id, which is 10 hexadecimal digits")
  .describe("A finding's id");

/** Of a job or a session. Errors repeat it, so it is a plain word. */
export const handle = z.string().regex(/^[\w-]{1,40}$/, "must be an id that an earlier call gave");

export const session = handle.optional().describe("Needed only when several sessions are open");
