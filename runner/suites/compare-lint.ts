import { printable, shorten } from "../../lib/text.ts";
import type { Yield } from "../engine/exercise/yield.ts";
import type { SuiteRun } from "./compare-tests.ts";

const shownLines = 15;
const packageManagerLine = /^(> |\$ |npm |yarn run |info Visit | ?ELIFECYCLE)/;

/** A linter's rules are a matter of taste, so its complaints are never a finding. */
export function compareLint({ suite, passes: { head, base }, origin }: SuiteRun): Partial<Yield> {
  if (head.outcome !== "failed") return {};
  if (base.outcome === "failed") return { notes: [`${suite.name} fails on both sides.`] };
  const complaints = printable(head.output)
    .split("\n")
    .filter((line) => line.trim() !== "" && !packageManagerLine.test(line))
    .slice(0, shownLines)
    .map((line) => shorten(line, 200));
  return {
    differences: [{ ...origin, title: "The linter now fails", base: "It passes", head: complaints.join("\n") }],
  };
}
