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
