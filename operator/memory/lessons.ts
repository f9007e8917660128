import type { Dismissed, Memory, Recall } from "../../crds/memory.ts";
import { maxRuleLength, type Rule, ruleIdOf } from "../../crds/rule.ts";
import { oneLine, shorten } from "../../lib/text.ts";

/** Past these, the oldest give way. */
export const memoryLimits = { rules: 500, removedRules: 2000, dismissed: 1000, guards: 200, logins: 5, pending: 200 };

/** `item` as the newest, in place of its namesake. */
export const withNewest = <T>(list: T[], item: T, keyOf: (item: T) => string, limit: number): T[] =>
  [...list.filter((other) => keyOf(other) !== keyOf(item)), item].slice(-limit);

const idOf = ({ id }: { id: string }) => id;

export function ruleOf(draft: Omit<Rule, "id">): Rule {
  const rule = { ...draft, text: shorten(oneLine(draft.text), maxRuleLength) };
  return { ...rule, id: ruleIdOf(rule) };
}

export const isRemoved = ({ removedRules, unlearned = [] }: Memory, id: string): boolean =>
  removedRules.includes(id) || unlearned.includes(id);

/** A rule that is said again counts as new, and keeps its first origin. Only a command brings a removed one back. */
export function withRule(memory: Memory, draft: Omit<Rule, "id">): Memory {
  const rule = ruleOf(draft);
  const isAskedFor = rule.origin.kind === "command";
  if (!isAskedFor && isRemoved(memory, rule.id)) return memory;
  const known = isAskedFor ? undefined : memory.rules.find(({ id }) => id === rule.id);
  const rules = withNewest(memory.rules, known ?? rule, idOf, Infinity);
  // What was only overheard gives way before what somebody asked for.
  const spare =
    rules.length > memoryLimits.rules && (rules.find(({ origin }) => origin.kind !== "command") ?? rules[0]);
  return {
    ...memory,
    rules: rules.filter((one) => one !== spare),
    removedRules: memory.removedRules.filter((id) => id !== rule.id),
    unlearned: memory.unlearned?.filter((id) => id !== rule.id),
  };
}

/** Only from memory: the same words in the config or a document hold, as when a learned rule is moved there. */
export const withoutRule = (memory: Memory, id: string): Memory => ({
  ...memory,
  rules: memory.rules.filter((rule) => rule.id !== id),
  unlearned: withNewest(memory.unlearned ?? [], id, String, memoryLimits.removedRules),
});

export const withoutDeclaredRule = (memory: Memory, id: string): Memory => ({
  ...memory,
  removedRules: withNewest(memory.removedRules, id, String, memoryLimits.removedRules),
});

export function withDismissed(memory: Memory, dismissed: Dismissed): Memory {
  const kept = { ...dismissed, text: shorten(dismissed.text, 500), reason: shorten(oneLine(dismissed.reason), 300) };
  return { ...memory, dismissed: withNewest(memory.dismissed, kept, idOf, memoryLimits.dismissed) };
}

/** The ids by which `forgetting` knows the two things that a repository has only one or a few of. */
export const setupId = "setup";
export const loginId = (name: string): string => `login:${name}`;

/** Without the learned rule, dismissal, guard, login or set-up of that id. Nothing when there is none. */
export function forgetting(memory: Memory, id: string): Memory | undefined {
  const others = <T extends { id: string }>(list: T[]) => list.filter((item) => item.id !== id);
  const has = (list: { id: string }[]) => list.some((item) => item.id === id);
  if (has(memory.rules)) return withoutRule(memory, id);
  if (has(memory.dismissed)) return { ...memory, dismissed: others(memory.dismissed) };
  if (has(memory.guards)) return { ...memory, guards: others(memory.guards) };
  if (id === setupId && memory.setup) return { ...memory, setup: undefined };
  const logins = memory.logins.filter(({ name }) => loginId(name) !== id);
  return logins.length < memory.logins.length ? { ...memory, logins } : undefined;
}

export function recallOf({ rules, removedRules, dismissed, guards, setup, logins }: Memory): Recall {
  return { rules, removedRules, dismissed, guards, setup, logins };
}
