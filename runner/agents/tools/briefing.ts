import parseDiff from "parse-diff";
import type { Impact } from "../../../crds/report.ts";
import { shorten } from "../../../lib/text.ts";
import { isAlone } from "../../engine/alone.ts";
import type { ServiceSpec } from "../../project/services.ts";
import type { Sources } from "../../project/source.ts";
import { isWrittenByHand } from "../../project/texts.ts";
import { kindOf } from "../../reach/change/file-kind.ts";

const maxDiffBytes = 4 * 1024 * 1024;

export interface FileDiff {
  path: string;
  /** Tests and docs. */
  isInert: boolean;
  /** With head's line numbers, which a model cannot count by itself. */
  lines: string[];
}

/** The files that people wrote, those that run first. */
export async function readDiff({ head, base }: Sources): Promise<FileDiff[]> {
  const lineOf = (change: parseDiff.Change) => {
    const number = change.type === "add" ? change.ln : change.type === "normal" ? change.ln2 : "";
    return `${number}\t${shorten(change.content, 300)}`;
  };
  return parseDiff(await head.diffSince(base, maxDiffBytes))
    .map(({ new: isNew, deleted, from = "", to = "", chunks }) => {
      const path = deleted ? from : to;
      const lines = chunks.flatMap(({ changes }) => ["...", ...changes.map(lineOf)]);
      // Where a file's path is its route or its import, a move is a change by itself.
      if (!isNew && from !== path) lines.unshift(`moved from ${from}`);
      return { path, isInert: kindOf(path) === "inert", lines };
    })
    .filter(({ path, lines }) => lines.length > 0 && isWrittenByHand(path))
    .sort((a, b) => Number(a.isInert) - Number(b.isInert));
}

/** What a prompt calls the text of `describeDiff`. */
export const diffLabel = (sources: Sources): string =>
  isAlone(sources) ? "source, with line numbers" : "diff, with head's line numbers";

/** With `first`, that file's part comes first, so that a cut does not lose it. */
export const describeDiff = (files: FileDiff[], first?: string): string =>
  files
    .toSorted((a, b) => Number(b.path === first) - Number(a.path === first))
    .map(({ path, lines }) => [`=== ${path}`, ...lines].join("\n"))
    .join("\n");

export function describeImpact({ entries }: Impact): string {
  return entries
    .map(({ kind, name, service, file, line, via, traffic }) =>
      [
        `${kind} ${name}${service ? ` of the service ${service}` : ""} (${file}:${line})`,
        via.length > 0 && `reaches the change through ${via.join(" > ")}`,
        traffic && `${traffic.requests} requests in production, of which ${traffic.failures} failed`,
      ]
        .filter(Boolean)
        .join(", "),
    )
    .join("\n");
}

export function describeServices(specs: ServiceSpec[]): string {
  return specs
    .map(({ name, isMain, preset, dir, listens, programs, checks }) =>
      [
        `${name}${isMain ? " (main)" : ""}: ${preset ?? `in ${dir}`}`,
        listens && "serves HTTP",
        ...Object.entries(programs).map(([program, command]) => `runs the program ${program} as "${command}"`),
        checks.lint && `lints with "${checks.lint}"`,
      ]
        .filter(Boolean)
        .join(", "),
    )
    .join("\n");
}
