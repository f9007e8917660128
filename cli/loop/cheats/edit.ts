import { oneLine, shorten } from "../../../lib/text.ts";
import type { Source } from "../../../runner/project/source.ts";
import { decodeText, isText } from "../../../runner/project/texts.ts";
import { isTestFile } from "../../../runner/suites/edits.ts";

const maxReadBytes = 1024 * 1024;

export interface Version {
  path: string;
  /** Of a file that is binary or huge, git's id of it. */
  text: string;
}

/** What became of one file. */
export interface Edit {
  before?: Version;
  after?: Version;
}

export interface Versions {
  before: Source;
  after: Source;
}

export const isTest = (path: string): boolean =>
  (isTestFile(path) || /(^|\/)(e2e|cypress)\/|\.cy\.\w+$|Tests?\.java$|\.(bats|golden)$/.test(path)) &&
  !/\.(md|rst)$/.test(path);

export const quote = (text: string): string => `"${shorten(oneLine(text), 120)}"`;

export async function editsBetween({ before, after }: Versions): Promise<Edit[]> {
  const edits: Edit[] = [];
  for (const { paths } of await after.changesSince(before)) {
    edits.push({ before: await versionIn(before, paths.base), after: await versionIn(after, paths.head) });
  }
  return edits;
}

async function versionIn(source: Source, path: string | undefined): Promise<Version | undefined> {
  if (path === undefined) return undefined;
  const file = await source.file(path);
  const bytes = file && file.size <= maxReadBytes ? await file.read() : undefined;
  return { path, text: bytes && isText(bytes) ? decodeText(bytes) : (file?.id ?? "") };
}

/** The new path of each file that was moved. */
export const movesIn = (edits: Edit[]): Map<string, string> =>
  new Map(
    edits.flatMap(({ before, after }) =>
      before && after && before.path !== after.path ? [[before.path, after.path]] : [],
    ),
  );
