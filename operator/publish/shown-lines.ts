import parseDiff from "parse-diff";
import type { Remote } from "../github/api.ts";
import { changedFiles } from "../github/pulls.ts";

/** Head's text by line number. A line keeps its ending, which the last of a file may lack. */
type Hunk = Map<number, string>;

/** The lines of head that a pull request's diff shows. GitHub refuses a whole review for one comment on any other. */
export class ShownLines {
  readonly #hunks: Map<string, Hunk[]>;

  private constructor(hunks: Map<string, Hunk[]>) {
    this.#hunks = hunks;
  }

  static async read(remote: Remote, number: number, paths: string[]): Promise<ShownLines> {
    const hunks = new Map<string, Hunk[]>();
    const sought = new Set(paths);
    for await (const { path, patch = "" } of sought.size > 0 ? changedFiles(remote, number) : []) {
      if (sought.delete(path))
        hunks.set(
          path,
          parseDiff(patch).flatMap(({ chunks }) => chunks.map(hunkOf)),
        );
      if (sought.size === 0) break;
    }
    return new ShownLines(hunks);
  }

  /** Nothing unless one hunk has them all. */
  at({ file, line, endLine = line }: { file: string; line: number; endLine?: number }): string[] | undefined {
    const hunk = this.#hunks.get(file)?.find((each) => each.has(line) && each.has(endLine));
    if (!hunk || endLine < line) return undefined;
    return [...hunk].flatMap(([number, text]) => (number >= line && number <= endLine ? [text] : []));
  }
}

function hunkOf({ changes }: parseDiff.Chunk): Hunk {
  const hunk: Hunk = new Map();
  for (const change of changes) {
    if (change.type === "del") continue;
    const line = change.type === "add" ? change.ln : change.ln2;
    // "\ No newline at end of file" comes with the number of the line before it.
    hunk.set(
      line,
      change.content.startsWith("\\") ? (hunk.get(line) ?? "").slice(0, -1) : `${change.content.slice(1)}\n`,
    );
  }
  return hunk;
}
