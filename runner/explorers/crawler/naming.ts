import type { Target } from "../../../crds/step.ts";
import type { Control } from "../../session/browser/survey/survey.ts";
import type { Pair } from "./pairing.ts";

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
