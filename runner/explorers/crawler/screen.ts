import type { SideRole } from "../../../crds/report.ts";
import type { Step } from "../../../crds/step.ts";
import { comparable } from "../../session/browser/page-state.ts";
import type { Survey } from "../../session/browser/survey/survey.ts";
import type { Lack, Observation, PageState } from "../../session/observation.ts";
import type { Pair } from "./pairing.ts";

/** What one side shows. */
export interface Sight extends PageState, Survey {
  lacking: Lack[];
  /** The errors that have come of what it lacks, since the episode began. */
  sufferings: string[];
}

/** What both sides show, and how to get there again. */
export interface Screen extends Record<SideRole, Sight> {
  route: string;
  pairs: Pair[];
  /** The shortest known steps to it. The first is a visit. */
  trail: Step[];
  /** Base could follow all the way. */
  isShared: boolean;
}

export const asksForPassword = ({ controls }: Survey): boolean => controls.some(({ type }) => type === "password");

export const wayOutOf = ({ controls }: Survey): string | undefined =>
  controls.find(({ name }) => /(log|sign)[ -]?(out|off)/i.test(name))?.name;

export const loginPlace = /log-?in|sign-?in|auth/i;

/** Where a page has a word: in its text, or else in a field. */
export function whereShown({ text, values = "" }: PageState, word: string): "text" | "value" | undefined {
  if (comparable(text).includes(comparable(word))) return "text";
  return comparable(values).includes(comparable(word)) ? "value" : undefined;
}

export const linesOf = ({ text }: Pick<PageState, "text">): string[] =>
  text
    .split("\n", 2000)
    .map((line) => line.replace(/\s+/g, " ").trim())
    .filter(Boolean);

/** The lines of `after` that `before` does not have. */
export function gainedLines(before: Pick<PageState, "text">, after: Pick<PageState, "text">): string[] {
  const known = new Set(linesOf(before));
  return linesOf(after).filter((line) => !known.has(line));
}

const complaint =
  /\b(invalid|incorrect|wrong|error|fail(ed|ure)|required|must|cannot|can't|could not|couldn't|not (valid|allowed|found|match)|denied|unauthori[sz]ed|too (short|long|many|large)|already|try again)\b/i;

/** What the page has to say against a step, in its text or in a dialog. */
export function complaintsOf(before: Sight, { page, effects }: Observation): string[] {
  return [...(effects?.dialogs ?? []), ...gainedLines(before, page ?? before)].filter((line) => complaint.test(line));
}
