import type { Target } from "../../../crds/step.ts";
import { groupBy } from "../../../lib/lists.ts";
import type { Control } from "../../session/browser/survey/survey.ts";
import { templateOf } from "./addresses.ts";

/** One of head's controls, with the same one on base if base has it. */
export interface Pair {
  head: Control;
  base?: Control;
  /** Only their place on the page says that they are the same. */
  isGuess?: boolean;
}

const isClickable = ({ kind }: Control) => ["link", "button", "area"].includes(kind);
const sortOf = (control: Control) => (isClickable(control) ? "clickable" : control.kind);

/** What makes two controls the same, the surest first. A control for which one is empty waits for the next. */
const likenesses: ((control: Control) => string)[] = [
  ({ testId }) => testId,
  ({ name, key, href, selector }) => name && `${name} ${key} ${href} ${selector}`,
  ({ name, href }) => name && href && `${name} ${templateOf(href)}`,
  ({ key }) => key,
  ({ name }) => name.toLowerCase(),
  ({ href }) => href && templateOf(href),
];
const guesses: typeof likenesses = [
  ({ selector, href }) => (href ? "" : selector),
  ({ group, type }) => (type === "submit" ? group : ""),
];

export function pairControls(head: Control[], base: Control[]): Pair[] {
  const pairs: Pair[] = head.map((control) => ({ head: control }));
  const free = new Set(base);
  for (const likeness of [...likenesses, ...guesses]) {
    const keyOf = (control: Control) => likeness(control) && `${sortOf(control)} ${likeness(control)}`;
    const waiting = groupBy(free, keyOf);
    waiting.delete("");
    for (const pair of pairs.filter(({ base }) => !base)) {
      const match = waiting.get(keyOf(pair.head))?.shift();
      if (!match) continue;
      free.delete(match);
      Object.assign(pair, { base: match, isGuess: guesses.includes(likeness) && match.name !== pair.head.name });
    }
  }
  return pairs;
}

/** A name that holds a time, a count or an id will be another in a replay. */
const isLasting = (name: string) => name !== "" && name.length <= 60 && !/\d.*\d|\$\{/.test(name);

/** What finds the control on both sides, in the words that a person would use where those will do. */
export function targetOf({ head, base = head }: Pair): Target {
  const isNamed = (control: Control) => control.ownsName && control.kind !== "area" && control.name === head.name;
  if (isLasting(head.name) && isNamed(head) && isNamed(base)) return head.name;
  if (head.testId && head.testId === base.testId && !/\d/.test(head.testId) && !/nth-/.test(head.selector))
    return { testId: head.testId };
  return { css: either(head.selector, base.selector) };
}

/** Each side may have something else where the other has the control, so base's selector counts only without head's. */
export const either = (first: string, second: string): string =>
  first === second ? first : `${first}, :root:not(:has(${first})) :is(${second})`;

/** Words by which the source may know it. */
export const wordsOf = ({ name, key }: Control): string => `${name} ${key}`;

/** The same for the controls of each row of a list. */
export function identityOf({ name, key, selector, kind }: Control): string {
  const isNamedByData = kind !== "button" && /(li|tr|div|article):nth/.test(selector);
  return (isNamedByData ? selector : name || key || selector).replace(/\d+/g, "0");
}

export const labelOf = ({ name, key, selector }: Control): string => name.slice(0, 60) || key || selector;
