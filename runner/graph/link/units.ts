import type { Call, Definition, Unit } from "../facts.ts";
import type { Project } from "../library.ts";
import { Multimap } from "../multimap.ts";
import type { Ledger } from "./ledger.ts";

/** A definition or a call, as a number that outlasts a run: its file, whether it is of embedded code, and its ordinal. */
export type Ref = number;

const refsPerUnit = 2 ** 21;
const refsPerFile = 2 * refsPerUnit;

export const fileIndexOf = (ref: Ref): number => Math.floor(ref / refsPerFile);
/** Those of embedded code come after all of the file's own. */
export const ordinalOf = (ref: Ref): number => ref % refsPerFile;

export const topicKey = (topic: string): string => `about ${topic}`;
/** It changes only with the outline of that file, or of one under that topic. */
export const outlineKey = (key: string): string => `outline of ${key}`;

/**
 * The only way from one file's facts to another's, so that the ledger hears of each. A file is loaded when it is first
 * asked for. What is kept for more than one file's linking must be kept by `share`, or hold paths and no facts.
 */
export class Units {
  readonly paths: string[];
  readonly #project: Project;
  readonly #ledger: Ledger;
  readonly #indexes: Map<string, number>;
  readonly #loaded: (Unit | undefined)[];
  readonly #byTopic = new Multimap<string, number>();

  constructor(project: Project, ledger: Ledger) {
    this.paths = project.paths;
    this.#project = project;
    this.#ledger = ledger;
    this.#indexes = new Map(this.paths.map((path, index) => [path, index]));
    this.#loaded = this.paths.map(() => undefined);
  }

  has(path: string): boolean {
    return this.#indexes.has(path);
  }

  indexOf({ path }: Pick<Unit, "path">): number {
    return this.#indexes.get(path) as number;
  }

  at(index: number): Unit {
    const path = this.paths[index] as string;
    this.#ledger.consult(path);
    this.#loaded[index] ??= this.#project.unitAt(path);
    return this.#loaded[index];
  }

  get(path: string | undefined): Unit | undefined {
    const index = this.#indexes.get(path ?? "");
    return index === undefined ? undefined : this.at(index);
  }

  /** Files are listed in order. */
  list(index: number, topics: string[]): void {
    for (const topic of topics) this.#byTopic.add(topic, index);
  }

  /** The files that are listed under a topic, by which they are found without being named. */
  about(topic: string): Unit[] {
    this.#ledger.consult(topicKey(topic));
    return this.#byTopic.get(topic).map((index) => this.at(index));
  }

  countAbout(topic: string): number {
    this.#ledger.consult(topicKey(topic));
    return this.#byTopic.get(topic).length;
  }

  consult(key: string): void {
    this.#ledger.consult(key);
  }

  share<T>(key: string, work: () => T): T {
    return this.#ledger.share(key, work);
  }

  /**
   * For work that looks at no more of a file than `outlineOf` tells, and so outlasts most edits. Whoever takes facts out
   * of its result must consult their file.
   */
  shareByOutline<T>(key: string, work: () => T): T {
    return this.share(key, () => {
      const { result, keys } = this.#ledger.aside(work);
      for (const one of keys) this.consult(outlineKey(one));
      return result;
    });
  }

  refOf({ unit, ordinal }: Pick<Definition, "unit" | "ordinal">): Ref {
    const index = this.indexOf(unit);
    return index * refsPerFile + (unit === this.#loaded[index] ? 0 : refsPerUnit) + ordinal;
  }

  callAt(ref: Ref): Call {
    const unit = this.at(fileIndexOf(ref));
    const code = ordinalOf(ref) < refsPerUnit ? unit : unit.embedded;
    return code?.calls[ref % refsPerUnit] as Call;
  }
}
