import { z } from "zod";
import { findingKindSchema, loginSchema } from "./report.ts";
import { originSchema, ruleSchema } from "./rule.ts";

/** A finding or a note that somebody with write permission has turned down. */
export const dismissedSchema = z.object({
  id: z.string(),
  subject: z.enum(["finding", "note"]),
  /** The finding's title, or the note's text. */
  text: z.string(),
  /** Where it was: its file, and the code on its line. */
  file: z.string().optional(),
  code: z.string().optional(),
  /** The rule that the note cited. */
  rule: z.string().optional(),
  reason: z.string(),
  origin: originSchema,
});
export type Dismissed = z.infer<typeof dismissedSchema>;

/** A bug whose fix was merged. */
const guardSchema = z.object({
  /** The finding's. */
  id: z.string(),
  kind: findingKindSchema,
  title: z.string(),
  /** Only an expectation that a model wrote was broken, or a model set the app up, so it cannot block. */
  advisory: z.boolean().optional(),
  /** A change that touches or leads to one of these has the reproduction replayed. */
  files: z.array(z.string()),
  /** As YAML. */
  reproduction: z.string(),
  origin: originSchema,
});
export type Guard = z.infer<typeof guardSchema>;

/** What a run is told of a repository's past. In each list the newest is last. */
export const recallSchema = z.object({
  rules: z.array(ruleSchema),
  /** The ids of rules of the config or a document that somebody has removed. None is learned either. */
  removedRules: z.array(z.string()),
  dismissed: z.array(dismissedSchema),
  guards: z.array(guardSchema),
  /** A trialrun.yaml that an agent worked out for an app that detection cannot start. */
  setup: z.object({ yaml: z.string(), origin: originSchema }).optional(),
  logins: z.array(loginSchema.extend({ origin: originSchema })),
});
export type Recall = z.infer<typeof recallSchema>;

/** What a change will leave in memory once it is merged. No run is told of it before. */
const pendingSchema = z.object({
  /** Such as "#42", or a branch's name. */
  change: z.string(),
  /** The commit that was last run. */
  head: z.string(),
  base: z.string(),
  /** On a laptop, git's ids of changed files, by path. It is merged once the default branch has had them all. */
  blobs: z.record(z.string(), z.string()).optional(),
  updatedAt: z.string(),
  /** One with `mendedIn` passed on that commit, and has not failed since. */
  guards: z.array(guardSchema.omit({ origin: true }).extend({ mendedIn: z.string().optional() })),
  setup: z.string().optional(),
  logins: z.array(loginSchema),
});
export type Pending = z.infer<typeof pendingSchema>;

/** One thing that a maintainer's remark or reaction has taught, so that it is taught once and can be taken back. */
const feedbackSchema = z.object({
  pull: z.int(),
  kind: z.enum(["rule", "dismissal", "approval"]),
  /** Of what was dismissed, or else of the rule. */
  id: z.string(),
  origin: originSchema,
});
export type Feedback = z.infer<typeof feedbackSchema>;

/** The stored form. Only maintainers' feedback and merged code write to the part that runs are told of. */
export const memorySchema = recallSchema.extend({
  version: z.literal(1),
  repository: z.string(),
  pending: z.array(pendingSchema),
  /** How far each kind of feedback has been read. */
  cursors: z.record(z.string(), z.string()),
  feedback: z.array(feedbackSchema).optional(),
  /** The ids of memory's own rules that were removed or retired. None is learned again. */
  unlearned: z.array(z.string()).optional(),
});
export type Memory = z.infer<typeof memorySchema>;

export const emptyMemory = (repository: string): Memory => ({
  version: 1,
  repository,
  rules: [],
  removedRules: [],
  dismissed: [],
  guards: [],
  logins: [],
  pending: [],
  cursors: {},
});
