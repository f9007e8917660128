import { isNamedLikePreparation, kindOf } from "../../reach/change/file-kind.ts";

const code =
  /\.([cm]?[jt]sx?|vue|svelte|astro|py|go|java|kt|scala|rb|php|cs|rs|exs?|graphql|gql|proto|prisma)$|(^|\/)(openapi|swagger)[^/]*\.(json|ya?ml)$/;
const sampleData = /fixture|seed|mock|sample/i;

/** The words of a commit's code. To pass one of them on tells nobody anything that the repository does not. */
export class Vocabulary {
  readonly #words = new Set<string>();

  constructor(...sides: Map<string, string>[]) {
    const seen = new Set<string>();
    for (const [path, text] of sides.flatMap((texts) => [...texts])) {
      if (!code.test(path) || kindOf(path) === "inert" || isNamedLikePreparation(path) || sampleData.test(path))
        continue;
      this.#learn(`/${path}`);
      if (!seen.has(text)) this.#learn(text);
      seen.add(text);
    }
  }

  /** Case counts: "grace" in a comment does not vouch for "Grace". */
  has(word: string): boolean {
    return this.#words.has(word);
  }

  #learn(text: string): void {
    for (const { 0: phrase, index } of text.matchAll(/[\p{L}\d_.-]+/gu)) {
      // A number is a word only in a path, as in /api/2/.
      const isInPath = text[index - 1] === "/";
      if (!isInPath && this.#words.has(phrase)) continue;
      for (const word of [phrase, ...phrase.split("."), ...phrase.split(/[.-]/)]) {
        if (word.length <= 60 && (isInPath || /\p{L}/u.test(word))) this.#words.add(word);
      }
    }
  }
}
