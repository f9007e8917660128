import parseDiff from "parse-diff";
import { isAlone } from "../engine/alone.ts";
import type { Sources } from "../project/source.ts";
import { kindOf } from "../reach/change/file-kind.ts";

const maxDiffBytes = 4 * 1024 * 1024;

export interface ChangedLine {
  /** In head's file for an added line, in base's for a removed one. */
  number: number;
  text: string;
}

export interface ChangedFile {
  /** Head's path, or base's for a file that is gone. */
  path: string;
  status: "added" | "removed" | "edited";
  /** Tests and docs: they cannot change what the app does, but they say what the author meant. */
  isInert: boolean;
  added: ChangedLine[];
  removed: ChangedLine[];
  /** The changed lines and the few around them. */
  vicinity: string;
}

/** The diff as text, to steer by and to read intent from. */
export class Change {
  readonly files: ChangedFile[];
  readonly #nearness = new Map<string, number>();
  #lowerCased: Pick<ChangedFile, "path" | "vicinity">[] | undefined;

  constructor(diff: string) {
    this.files = parseDiff(diff).map((file) => {
      const path = (file.deleted ? file.from : file.to) ?? "";
      const lines = file.chunks.flatMap((chunk) => chunk.changes);
      const ofType = (type: "add" | "del") =>
        lines.flatMap((line) => (line.type === type ? [{ number: line.ln, text: line.content.slice(1) }] : []));
      return {
        path,
        status: file.new ? "added" : file.deleted ? "removed" : "edited",
        isInert: kindOf(path) === "inert",
        added: ofType("add"),
        removed: ofType("del"),
        vicinity: file.chunks.flatMap((chunk) => [chunk, ...chunk.changes].map(({ content }) => content)).join("\n"),
      };
    });
  }

  /** A commit that is alone adds all that it has. */
  static async between({ head, base }: Sources): Promise<Change> {
    if (isAlone({ head, base })) return Change.#adding(await head.texts());
    return new Change(await head.diffSince(base, maxDiffBytes));
  }

  /** No file has a vicinity, since none is nearer than another. */
  static #adding(texts: Map<string, string>): Change {
    const change = new Change("");
    let room = maxDiffBytes;
    for (const [path, text] of texts) {
      if (text.length > room) continue;
      room -= text.length;
      const added = text.split("\n").map((line, index) => ({ number: index + 1, text: line }));
      change.files.push({ path, status: "added", isInert: kindOf(path) === "inert", added, removed: [], vicinity: "" });
    }
    return change;
  }

  /** Whether the change writes `text` more often than it removes it, so that a line which only moved does not count. */
  introduces(text: string | RegExp): boolean {
    return this.#count("added", text) > this.#count("removed", text);
  }

  withdraws(text: string | RegExp): boolean {
    return this.#count("removed", text) > this.#count("added", text);
  }

  /** From 0 to 3: how near the changed code comes to the words of a route, a label or an option. */
  nearness(subject: string): number {
    const nearness = this.#nearness.get(subject) ?? this.#measureNearness(subject);
    this.#nearness.set(subject, nearness);
    return nearness;
  }

  #measureNearness(subject: string): number {
    const words = subject.toLowerCase().match(/\p{L}{3,}/gu) ?? [];
    const shareIn = (text: string) => words.filter((word) => text.includes(word)).length / (words.length || 1);
    this.#lowerCased ??= this.files
      .filter(({ isInert }) => !isInert)
      .map(({ path, vicinity }) => ({ path: path.toLowerCase(), vicinity: vicinity.toLowerCase() }));
    return this.#lowerCased.reduce((most, file) => Math.max(most, 2 * shareIn(file.vicinity) + shareIn(file.path)), 0);
  }

  #count(part: "added" | "removed", wanted: string | RegExp): number {
    const holds = ({ text }: ChangedLine) =>
      typeof wanted === "string" ? text.includes(wanted) : text.search(wanted) >= 0;
    return this.files.reduce((sum, file) => sum + file[part].filter(holds).length, 0);
  }
}
