import { posix } from "node:path";
import type { PageExpectation } from "../../../../crds/step.ts";
import type { Change } from "../../change.ts";
import type { Move } from "../move.ts";
import type { Screen } from "../screen.ts";
import type { Stride } from "../walk.ts";

/** A suspicion about the screen that a stride ended on. */
export interface Doubt {
  title: string;
  expect: PageExpectation | undefined;
  intent: string | undefined;
}

/** There is no move where a page was opened by its address. */
export type PageRule = (stride: Stride, move: Move | undefined, change: Change) => Doubt | undefined;

/** For a move with ordinary values: an app may well become stricter with empty or odd ones. */
export type ActionRule = (stride: Stride & { before: Screen }, move: Move, change: Change) => Doubt | undefined;

/** `Clicking "Save" at /notes`, as the subject of a title. */
export function doing({ name }: Move, { route }: Screen): string {
  const gerund = name.replace(
    /^(\w)(\S*?)e?(?= )/,
    (_, first: string, rest: string) => `${first.toUpperCase()}${rest}ing`,
  );
  return `${gerund} at ${route}`;
}

/** A file's name often holds a date. */
export const downloadOf = (file: string): PageExpectation => ({
  download: posix.extname(file) || file.replace(/\d.*/, "") || file,
});
