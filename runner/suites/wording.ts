import { oneLine, shorten } from "../../lib/text.ts";
import type { TestEdits } from "./edits.ts";
import type { Failed } from "./pass.ts";

const maxNamed = 5;
const maxListed = 20;

const nameOf = ({ test }: Failed): string => shorten(oneLine(test?.name ?? "the command as a whole"), 150);

/** `"a", "b" and 3 more`. */
function listNames(names: string[]): string {
  const quoted = names.slice(0, maxNamed).map((name) => `"${shorten(oneLine(name), 150)}"`);
  const rest = names.length > maxNamed ? [`${names.length - maxNamed} more`] : [];
  return new Intl.ListFormat("en-GB").format([...quoted, ...rest]);
}

export const listTests = (failed: Failed[]): string => listNames(failed.map(nameOf));

/** A line for each, with its message. */
export function failureLines(failed: Failed[]): string[] {
  const lines = failed.slice(0, maxListed).map((failure) => `${nameOf(failure)}: ${shorten(failure.actual, 200)}`);
  return failed.length > maxListed ? lines.with(-1, `and ${failed.length - maxListed + 1} more`) : lines;
}

export function describeEdits({ edited, removed, removedTests, skippedTests }: TestEdits): string {
  const parts: [string, string[]][] = [
    ["Edited files", edited],
    ["Removed files", removed],
    ["Tests that are removed or renamed", removedTests],
    ["Tests that are now skipped", skippedTests],
  ];
  const sentences = parts.flatMap(([label, names]) => (names.length > 0 ? `${label}: ${listNames(names)}.` : []));
  return ["The change edits or removes tests.", ...sentences].join(" ");
}
