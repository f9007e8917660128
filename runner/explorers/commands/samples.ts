import { posix } from "node:path";
import picomatch from "picomatch";
import type { SideRole } from "../../../crds/report.ts";
import { sampleTexts } from "./sample-texts.ts";

export interface Sample {
  path: string;
  text: string;
}

export const maxSampleLength = 20_000;
const sampleFolder =
  /(^|\/)(examples?|samples?|fixtures?|__fixtures__|test-?data|demos?|data)\/|(^|\/)(example|sample)[^/]*$/i;
const kindWords = new Map(
  Object.entries({ md: "markdown", txt: "text|lines?|words?", js: "javascript", py: "python", jsonl: "(nd)?json" }),
);

const extensionOf = (path: string) => /\.(\w+)$/.exec(path)?.[1]?.toLowerCase() ?? "";

export const soundsLikeOutput = (name: string): boolean =>
  /^-[oO]$|^-*(out|dest|result|target|save|write|export|report)|[-_](out|output)\b/i.test(name);

/** The files of a folder with one sample at its top, one further down and one hidden. */
export function folderOf(folder: string, samples: Sample[]): Record<string, string> {
  const prefixes = ["", "nested/", "."];
  const placed = samples.slice(0, prefixes.length).map(({ path, text }, index) => {
    return [posix.join(folder, `${prefixes[index]}${posix.basename(path)}`), text];
  });
  return Object.fromEntries(placed);
}

/** Inputs for a program. Paths start from its service's folder. */
export class Samples {
  readonly #paths: Set<string>;
  /** Only those that both sides have alike: with different input, different output says nothing. */
  readonly #shared: Sample[];

  constructor(texts: Record<SideRole, Map<string, string>>, paths: Iterable<string>) {
    this.#paths = new Set(paths);
    this.#shared = [...texts.head]
      .filter(([path, text]) => texts.base.get(path) === text && text.trim() !== "" && text.length <= maxSampleLength)
      .map(([path, text]) => ({ path, text }));
  }

  has(path: string): boolean {
    const wanted = posix.normalize(path).replace(/\/$/, "");
    return this.#paths.has(wanted) || [...this.#paths].some((other) => other.startsWith(`${wanted}/`));
  }

  /** Of a file that a command brings along, or else of one in the repository. */
  textOf(path: string, files: Record<string, string> = {}): string | undefined {
    if (Object.hasOwn(files, path)) return files[path];
    return this.#shared.find((sample) => sample.path === posix.normalize(path))?.text;
  }

  /** Content for a file that the docs name and do not show. */
  madeUp(path: string): string | undefined {
    const extension = extensionOf(path);
    const own = this.#own.filter((sample) => extensionOf(sample.path) === extension);
    const namesake = own.find((sample) => posix.basename(sample.path) === posix.basename(path));
    const standard = Object.hasOwn(sampleTexts, extension) ? sampleTexts[extension] : undefined;
    return extension ? ((namesake ?? own[0])?.text ?? standard) : undefined;
  }

  /** What a shell would make of a pattern such as `docs/*.md`. */
  expand(word: string): string[] {
    if (!/^[\w./-]*\*[\w./-]*$/.test(word) || word === "*") return [word];
    const matches = [...this.#paths].filter((path) => picomatch.isMatch(path, word)).slice(0, 5);
    return matches.length > 0 ? matches : [word.replace("*", "sample")];
  }

  /** The likeliest inputs first, by what the hints say about formats. An earlier hint outweighs all later ones. */
  likeliest(hints: string[]): Sample[] {
    const standard = Object.entries(sampleTexts).map(([extension, text]) => ({ path: `sample.${extension}`, text }));
    const own = this.#own.filter(({ path }, index, all) => {
      const place = all.slice(0, index).filter((other) => extensionOf(other.path) === extensionOf(path)).length;
      return place < 2;
    });
    const scoreOf = ({ path }: Sample) => {
      const extension = extensionOf(path);
      const mention = new RegExp(`\\b(${extension}|${kindWords.get(extension) ?? extension})\\b`, "gi");
      return hints.reduce((score, hint) => score * 10 + Math.min(9, hint.match(mention)?.length ?? 0), 0);
    };
    return [...own, ...standard]
      .map((sample) => ({ sample, score: scoreOf(sample) }))
      .sort((a, b) => b.score - a.score)
      .map(({ sample }) => sample);
  }

  get #own(): Sample[] {
    const isSample = (path: string) =>
      sampleFolder.test(path) && extensionOf(path) && !/readme|package\.json/i.test(path);
    return this.#shared.filter(({ path }) => isSample(path)).slice(0, 200);
  }
}
