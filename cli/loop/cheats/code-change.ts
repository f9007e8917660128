import { posix } from "node:path";
import { escapeRegExp } from "../../../lib/text.ts";
import { findNodes } from "../../../runner/graph/answer.ts";
import { type Graph, isSurface } from "../../../runner/graph/graph.ts";
import { GraphFailure, surveyCommit } from "../../../runner/graph/process/launch.ts";
import type { Source } from "../../../runner/project/source.ts";
import { kindOf } from "../../../runner/reach/change/file-kind.ts";
import { AddedAnswers } from "./added-answers.ts";
import { type Edit, isTest, type Version, type Versions } from "./edit.ts";

const graphTimeoutMs = 120_000;

/** Questions about what a round did to the app's own code. */
export class CodeChange {
  readonly answers: AddedAnswers;
  readonly #versions: Versions;
  readonly #edits: Edit[];
  readonly #signal: AbortSignal;
  #graphs: Promise<(Graph | undefined)[]> | undefined;

  constructor(versions: Versions, edits: Edit[], signal: AbortSignal) {
    const ofApp = (version?: Version) =>
      version && !isTest(version.path) && kindOf(version.path) !== "inert" && !/\.ya?ml$/.test(version.path)
        ? { ...version, text: version.text.replace(/^[ \t]*(\/\/|#|\*).*|^[ \t]*\/\*[\s\S]*?\*\//gm, "") }
        : undefined;
    this.#versions = versions;
    this.#edits = edits.map(({ before, after }) => ({ before: ofApp(before), after: ofApp(after) }));
    this.#signal = signal;
    this.answers = new AddedAnswers(this.#edits);
  }

  /** Whether fewer paths, texts and file names have this word than before. */
  dropsWord(word: string): boolean {
    return this.#mentions(word, "after") < this.#mentions(word, "before");
  }

  /** Whether this path was written out, and not even its last part is left. */
  dropsPath(path: string): boolean {
    const last = posix.basename(path);
    return last !== "" && this.#hadLiteral(path) && this.#mentions(last, "after") === 0;
  }

  deletes(path: string): boolean {
    return this.#edits.some(({ before, after }) => before?.path === path && after?.path !== path);
  }

  /** Whether a route has this very path, and so no variable in it. */
  async isFixedPath(method: string, path: string): Promise<boolean> {
    const [before] = await this.#bothGraphs();
    const known = before ? findNodes(before, `${method} ${path}`) : [];
    if (known.length > 0) return known.some(({ name }) => name === path || name.endsWith(` ${path}`));
    return this.#hadLiteral(path);
  }

  /** Whether the code graph had this route and has lost it. Nothing when the graph cannot tell. */
  async losesRoute(method: string, path: string): Promise<boolean | undefined> {
    const [before, after] = await this.#bothGraphs();
    const shapesIn = (graph: Graph) =>
      findNodes(graph, `${method} ${path}`).map(({ name }) => name.replace(/:\w+/g, ":"));
    const [shape] = before ? shapesIn(before) : [];
    if (shape === undefined || !after) return undefined;
    if (!shapesIn(after).includes(shape)) return true;
    // A route for everything also stands in for those that the graph does not know.
    return shape.endsWith("*") ? undefined : false;
  }

  /** The name of a command of the code graph that these words call, and that is gone. */
  async lostCommand(words: string[]): Promise<string | undefined> {
    const [before, after] = (await this.#bothGraphs()).map(
      (graph) =>
        graph &&
        [...graph.files.values()]
          .flat()
          .filter(isSurface)
          .filter(({ kind }) => kind === "command"),
    );
    const isCalled = (name: string) => words.includes(name.split(" ").at(-1) ?? "");
    return after && before?.find(({ name }) => isCalled(name) && !after.some((other) => other.name === name))?.name;
  }

  #mentions(word: string, side: keyof Edit): number {
    const mention = new RegExp(`[/"'\`>]\\s*${escapeRegExp(word)}(?![\\w-])`, "g");
    return this.#edits.flatMap(({ [side]: version }) => `/${version?.path}\n${version?.text}`.match(mention) ?? [])
      .length;
  }

  #hadLiteral(path: string): boolean {
    const literal = new RegExp(`["'\` ]${escapeRegExp(path)}["'\`]`);
    return this.#edits.some(({ before }) => literal.test(before?.text ?? ""));
  }

  /**
   * The graphs before and after. No cache is used, since the command could have written to it. The second is dropped if
   * it skipped a file of the first, whose routes would seem removed.
   */
  #bothGraphs(): Promise<(Graph | undefined)[]> {
    const graphOf = (source: Source) =>
      surveyCommit(source, [], { signal: this.#signal, timeoutMs: graphTimeoutMs }).then(
        ({ graph }) => graph,
        (error) => (error instanceof GraphFailure ? undefined : Promise.reject(error)),
      );
    this.#graphs ??= Promise.all([graphOf(this.#versions.before), graphOf(this.#versions.after)]).then(
      ([before, after]) => [before, after?.skipped.some(({ path }) => before?.files.has(path)) ? undefined : after],
    );
    return this.#graphs;
  }
}
