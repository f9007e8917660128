import type { Dismissed, Feedback, Memory } from "../../../crds/memory.ts";
import type { Dismissal } from "../../../crds/pull-request-run.ts";
import type { Origin, Rule } from "../../../crds/rule.ts";
import { isRemoved, withDismissed, withoutRule, withRule } from "../lessons.ts";

const maxFeedback = 5000;
/** A learned rule is retired once it has this many more dismissals than signs of support. */
const retiringMargin = 3;

/** What one remark or reaction teaches. An approval's id is that of the rule which the note cited. */
export type Lesson =
  | { kind: "rule"; rule: Rule }
  | { kind: "dismissal"; dismissed: Dismissed }
  | { kind: "approval"; id: string; origin: Origin };

export function entryOf(pull: number, lesson: Lesson): Feedback {
  const { id, origin } = lesson.kind === "rule" ? lesson.rule : lesson.kind === "dismissal" ? lesson.dismissed : lesson;
  return { pull, kind: lesson.kind, id, origin };
}

const isAbout = (a: Feedback, b: Feedback) => a.kind === b.kind && a.id === b.id;
const isSameOrigin = (a: Origin, b: Origin) => a.url === b.url && a.by === b.by;
export const isSameFeedback = (a: Feedback, b: Feedback): boolean => isAbout(a, b) && isSameOrigin(a.origin, b.origin);

/**
 * Brings memory in line with all that one pull request now teaches. Only the difference from its last reading is
 * applied: what was edited or deleted is taken back, and what somebody has since forgotten does not return.
 */
export function withFeedback(memory: Memory, pull: number, lessons: Lesson[]): Memory {
  const before = memory.feedback ?? [];
  const standing = lessons.map((lesson) => entryOf(pull, lesson));
  const gone = before.filter((old) => old.pull === pull && !standing.some((entry) => isSameFeedback(entry, old)));
  const feedback = before.filter((old) => !gone.includes(old));
  let next = memory;
  for (const lesson of lessons) {
    const entry = entryOf(pull, lesson);
    if (feedback.some((old) => isSameFeedback(entry, old))) continue;
    feedback.push(entry);
    next = withLesson(next, lesson);
  }
  for (const entry of gone) next = takenBack(next, entry, feedback);
  return next === memory && gone.length === 0 && feedback.length === before.length
    ? memory
    : withoutRejectedRules({ ...next, feedback: feedback.slice(-maxFeedback) });
}

function withLesson(memory: Memory, lesson: Lesson): Memory {
  if (lesson.kind === "dismissal") {
    const isKnown = memory.dismissed.some(({ id }) => id === lesson.dismissed.id);
    return isKnown ? memory : withDismissed(memory, lesson.dismissed);
  }
  const rule = lesson.kind === "rule" ? lesson.rule : memory.rules.find(({ id }) => id === lesson.id);
  // An old command that is read late must not undo a newer removal.
  return rule && !isRemoved(memory, rule.id) ? withRule(memory, rule) : memory;
}

/** What others have said too stays, and cites one of them. */
function takenBack(memory: Memory, entry: Feedback, remaining: Feedback[]): Memory {
  const { origin } = remaining.find((other) => isAbout(other, entry)) ?? {};
  const revised = <Item extends Rule | Dismissed>(items: Item[]) =>
    items.flatMap((item) => {
      if (item.id !== entry.id || !isSameOrigin(item.origin, entry.origin)) return item;
      return origin ? { ...item, origin } : [];
    });
  if (entry.kind === "rule") return { ...memory, rules: revised(memory.rules) };
  return entry.kind === "dismissal" ? { ...memory, dismissed: revised(memory.dismissed) } : memory;
}

/** Only what was overheard can be retired: a rule that somebody asked for stays until somebody removes it. */
export function withoutRejectedRules(memory: Memory): Memory {
  const isRejected = ({ id, origin }: Rule) => {
    const against = memory.dismissed.filter(({ rule }) => rule === id).length;
    if (origin.kind === "command" || against < retiringMargin) return false;
    const support = memory.feedback?.filter((entry) => entry.id === id && !isSameOrigin(entry.origin, origin)) ?? [];
    return against - support.length >= retiringMargin;
  };
  return memory.rules.filter(isRejected).reduce((rest, { id }) => withoutRule(rest, id), memory);
}

/** What replies and reactions on one pull request have dismissed, and nobody has forgotten. */
export const dismissedOn = ({ dismissed, feedback = [] }: Memory, pull: number): Dismissal[] => {
  const ids = new Set(feedback.flatMap((entry) => (entry.pull === pull && entry.kind === "dismissal" ? entry.id : [])));
  return dismissed
    .filter(({ id }) => ids.has(id))
    .map(({ id, reason, origin }) => ({ id, by: origin.by ?? "", reason }));
};
