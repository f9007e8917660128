import { oneLine, shorten } from "../../lib/text.ts";

/** A part of a step's expectation that did not hold. */
export interface Unmet {
  /** Which part of the expectation, and how it broke as far as that is the same on each run. */
  part: string;
  expected: string;
  actual: string;
}

export const show = (value: unknown): string => (value === undefined ? "missing" : shorten(JSON.stringify(value), 300));

export const excerpt = (text: string): string => (text.trim() === "" ? "empty" : show(oneLine(text.slice(0, 2000))));
