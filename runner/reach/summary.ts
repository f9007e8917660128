import { posix } from "node:path";
import type { Reach } from "../../crds/report.ts";
import { oneLine, plural, shorten } from "../../lib/text.ts";
import type { FileAccount } from "./account.ts";

const namedItems = 3;
const namedRanges = 4;
const maxListedFiles = 1000;

/** `hasGaps`: some code may have run uncounted. */
export function summarise(files: FileAccount[], hasGaps: boolean): Omit<Reach, "diff"> {
  const withMethod = (method: Reach["method"]) => files.filter((file) => file.method === method);
  const [measured, inferred, unknown] = [withMethod("measured"), withMethod("inferred"), withMethod("unknown")];
  const nameOf = ({ path }: FileAccount) => {
    const name = posix.basename(path);
    return shorten(
      oneLine(files.some((other) => other.path !== path && posix.basename(other.path) === name) ? path : name),
      80,
    );
  };

  const ran = measured.flatMap((file) => file.ran).length;
  const total = ran + measured.flatMap((file) => file.missed).length;
  const withMisses = measured
    .filter(({ missed }) => missed.length > 0)
    .sort((a, b) => b.missed.length - a.missed.length);
  const misses = list(withMisses, (file) => `${nameOf(file)} ${describeRanges(file.missed)}`);
  const compiled = inferred.filter(({ ways }) => !ways);
  const led = inferred.filter(({ ways }) => ways);
  const taken = new Set(led.flatMap(({ ways }) => ways?.taken ?? []));
  const untaken = new Set(files.flatMap(({ ways }) => ways?.untaken ?? []));
  const listWays = (names: Set<string>) => list([...names], (name) => shorten(oneLine(name), 80), "more way");
  const sentences = [
    total > 0 && `${ran} of ${plural(total, "changed line")} ran${misses && `; ${misses} did not`}.`,
    misses && hasGaps && "Some of the app's code could not be measured.",
    compiled.length > 0 && `The compiled form of ${list(compiled, nameOf)} was loaded, but has no source map.`,
    led.length > 0 && `Inferred from the code graph: ${listWays(taken)} likely reached ${list(led, nameOf)}.`,
    unknown.length > 0 && `Not measured: ${list(unknown, nameOf)}.`,
    untaken.size > 0 && `No step was seen to use ${listWays(untaken)}, which may lead to the change.`,
  ].filter(Boolean);
  return {
    method: measured.length > 0 ? "measured" : inferred.length > 0 ? "inferred" : "unknown",
    summary: sentences.join(" ") || "The change has no lines of code to run.",
    files: files
      .slice(0, maxListedFiles)
      .map(({ path, method, ran, missed }) => ({ path, method, ran: rangesOf(ran), missed: rangesOf(missed) })),
  };
}

function list<T>(all: T[], describe: (one: T) => string, noun = "more file"): string {
  const rest = all.length - namedItems;
  const items = [...all.slice(0, namedItems).map(describe), ...(rest > 0 ? [plural(rest, noun)] : [])];
  return new Intl.ListFormat("en-GB").format(items);
}

function describeRanges(lines: number[]): string {
  const ranges = rangesOf(lines).map(([first, last]) => (first === last ? `${first}` : `${first}-${last}`));
  return [...ranges.slice(0, namedRanges), ...(ranges.length > namedRanges ? ["…"] : [])].join(", ");
}

/** `lines` are in order. */
function rangesOf(lines: number[]): [number, number][] {
  const ranges: [number, number][] = [];
  for (const line of lines) {
    const last = ranges.at(-1);
    if (last?.[1] === line - 1) last[1] = line;
    else ranges.push([line, line]);
  }
  return ranges;
}
