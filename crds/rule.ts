import { createHash } from "node:crypto";
import { z } from "zod";

export const maxRuleLength = 600;

/** Where a rule, a dismissal or anything else that is remembered came from. */
export const originSchema = z.object({
  kind: z
    .enum(["config", "document", "comment", "reply", "reaction", "dismissal", "command", "merge"])
    .describe("The kind of source"),
  label: z.string().describe('The source in words, such as "AGENTS.md:12" or "a review comment on #42"'),
  url: z.string().optional().describe("Its address. Only http and https become links"),
  by: z.string().optional().describe("The login of its author"),
});
export type Origin = z.infer<typeof originSchema>;

export const ruleSchema = z.object({
  id: z.string().describe("The same for the same words and scope"),
  text: z.string().describe("The rule, in its author's words"),
  /** Globs of the files that it holds for. Without them, it holds for all. */
  paths: z.array(z.string()).optional(),
  /** Code that breaks the rule wherever it is added, so that no model is needed to see it. */
  forbid: z.array(z.string()).optional(),
  /** It says what the team does not want to hear about. */
  quiets: z.boolean().optional(),
  origin: originSchema.describe("Where the rule came from"),
});
export type Rule = z.infer<typeof ruleSchema>;

/** The same for the same words and scope, wherever they were said. */
export const ruleIdOf = ({ text, paths = [] }: Pick<Rule, "text" | "paths">): string =>
  createHash("sha256")
    .update(JSON.stringify([text.toLowerCase().replace(/\s+/g, " ").trim(), paths.toSorted()]))
    .digest("hex")
    .slice(0, 8);
