import { posix } from "node:path";
import { decodedMappings, LEAST_UPPER_BOUND, originalPositionFor } from "@jridgewell/trace-mapping";
import type { ChangedFile } from "../change/changed-file.ts";
import { isDependency, type Repository } from "./repository.ts";
import { isWebUrl, pathOf, type ServiceFiles } from "./service-files.ts";
import { type FoundMap, findSourceMap, type Script } from "./source-map.ts";
import { keepsLayout, lineStarts, normalised, type Position } from "./text-lines.ts";

export interface Line {
  /** Relative to the project. */
  file: string;
  line: number;
}

/** Where a script's code comes from. */
export interface Origin {
  /** The changed files that it holds code of. */
  files: string[];
  /** For each changed line in it: the offsets in the script that show whether the line ran. */
  marks: (Line & { offsets: number[] })[];
  lineAt(position: Position): Line | undefined;
}

/** Shorter scripts are found in too many files. */
const minEmbeddedLength = 20;

/** Traces the scripts that one side runs back to the files of its commit. */
export class Origins {
  /** Changed files that a source map names with a text that is not theirs. */
  readonly untraceable = new Set<string>();
  readonly #repository: Repository;
  readonly #changed: Map<string, ChangedFile>;

  constructor(repository: Repository, changed: ChangedFile[]) {
    this.#repository = repository;
    this.#changed = new Map(changed.map((file) => [file.path, file]));
  }

  /** Nothing for compiled code with no usable source map. `services` are those that may have the script's files. */
  async of(script: Script, services: ServiceFiles[]): Promise<Origin | undefined> {
    const found = await findSourceMap(script, services);
    if (found) return this.#mapped(script, found);
    const path = pathOf(script.url);
    const copy = this.#repository.withText(script.text, path);
    if (copy) return this.#verbatim(script, copy);
    const named = await this.fileNamed(path, services[0]);
    const changed = named === undefined ? undefined : this.#changed.get(named);
    if (changed?.text && keepsLayout(script.text, changed.text)) return this.#verbatim(script, changed.path);
    // An unchanged file that a loader compiled holds none of the change, unless a build wrote over it.
    if (named && !changed && !/\.[cm]?js$/.test(named)) return { files: [], marks: [], lineAt: () => undefined };
    return undefined;
  }

  /** For the text of a script element, which may stand in a changed page or template. */
  embedded(script: Script): Origin | undefined {
    if (script.text.trim().length < minEmbeddedLength) return undefined;
    for (const { path, text, lines } of this.#changed.values()) {
      const at = text.indexOf(script.text);
      if (at < 0) continue;
      const starts = lineStarts(text);
      const firstLine = starts.findLastIndex((start) => start <= at) + 1;
      const marks = [...lines].flatMap(([line, { witness }]) => {
        const offset = (starts[witness.line - 1] ?? 0) + witness.column - at;
        return offset >= 0 && offset < script.text.length ? [{ file: path, line, offsets: [offset] }] : [];
      });
      return { files: [path], marks, lineAt: ({ line }) => ({ file: path, line: firstLine + line - 1 }) };
    }
    return undefined;
  }

  /** The repository's file that a path on a service's disk, or a tool's name for a file, stands for. */
  async fileNamed(name: string, files: ServiceFiles | undefined): Promise<string | undefined> {
    const app = (await files?.folders())?.app;
    // Not only at the start: a process sees its real path, and a dev server puts a prefix before it.
    const at = app ? name.indexOf(`${app}/`) : -1;
    if (!app || at < 0 || files?.service.spec.container) return this.#repository.named(name, files?.service.spec.dir);
    const path = name.slice(at + app.length + 1);
    return this.#repository.has(path) && !isDependency(path) ? path : undefined;
  }

  #verbatim({ text }: Script, file: string): Origin {
    const changed = this.#changed.get(file);
    const starts = lineStarts(text);
    const marks = [...(changed?.lines ?? [])].map(([line, { witness }]) => ({
      file,
      line,
      offsets: [(starts[witness.line - 1] ?? 0) + witness.column],
    }));
    return { files: changed ? [file] : [], marks, lineAt: ({ line }) => ({ file, line }) };
  }

  async #mapped(script: Script, found: FoundMap): Promise<Origin | undefined> {
    const { map } = found;
    const paths: (string | undefined)[] = [];
    for (const [index, source] of map.resolvedSources.entries()) {
      const content = map.sourcesContent?.[index] ?? undefined;
      const path = await this.#sourceFile(source, content, script, found);
      const changed = path === undefined ? undefined : this.#changed.get(path);
      // A map to some halfway form of the file would put every count on a wrong line.
      const isStale = changed && content !== undefined && normalised(content).trimEnd() !== changed.text.trimEnd();
      paths.push(isStale ? undefined : path);
      if (isStale) this.untraceable.add(changed.path);
    }
    const changedSources = paths.map((path) => (path === undefined ? undefined : this.#changed.get(path)));
    return {
      files: changedSources.flatMap((file) => file?.path ?? []),
      marks: changedSources.some(Boolean) ? marksOf(script, found, changedSources) : [],
      lineAt(position) {
        const before = originalPositionFor(map, position);
        const { source, line } = before.source
          ? before
          : originalPositionFor(map, { ...position, bias: LEAST_UPPER_BOUND });
        const file = paths[map.resolvedSources.indexOf(source ?? "")];
        return file && line ? { file, line } : undefined;
      },
    };
  }

  async #sourceFile(source: string, content: string | undefined, script: Script, { folder, files }: FoundMap) {
    const name = pathOf(source);
    if (isDependency(name)) return undefined;
    const isRelative = name === source.replace(/\?.*/s, "") && !name.startsWith("/");
    const path = isRelative ? posix.join(folder, name) : name;
    return (
      (content ? this.#repository.withText(content, path) : undefined) ??
      (await this.fileNamed(path, files)) ??
      // The script may have been moved since it was built.
      (isRelative && isWebUrl(script.url) ? await this.fileNamed(name, files) : undefined)
    );
  }
}

/** `sources` has the changed file for each index of the map's sources. */
function marksOf(script: Script, { map }: FoundMap, sources: (ChangedFile | undefined)[]): Origin["marks"] {
  const starts = lineStarts(script.text);
  const pieces = new Map<string, { column: number; offset: number }[]>();
  for (const [index, segments] of decodedMappings(map).entries()) {
    for (const [generatedColumn, source = -1, line = 0, column = 0] of segments) {
      const start = starts[index];
      if (!sources[source] || start === undefined) continue;
      const key = `${sources[source].path}:${line + 1}`;
      if (!pieces.has(key)) pieces.set(key, []);
      pieces.get(key)?.push({ column, offset: start + generatedColumn });
    }
  }
  return [...new Set(sources)].flatMap((file) =>
    [...(file?.lines ?? [])].flatMap(([line, { witness }]) => {
      const onLine = (pieces.get(`${file?.path}:${witness.line}`) ?? []).sort((a, b) => a.column - b.column);
      // A coarse map has one piece for the whole line, at its start.
      const nearest = onLine.find(({ column }) => column >= witness.column) ?? onLine.at(-1);
      const offsets = onLine.filter(({ column }) => column === nearest?.column).map(({ offset }) => offset);
      return file && nearest ? [{ file: file.path, line, offsets }] : [];
    }),
  );
}
