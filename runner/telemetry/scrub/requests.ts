import { isDeepStrictEqual } from "node:util";
import { isMap } from "../../../crds/lenient-read.ts";
import { parseJson } from "../../../lib/json.ts";
import type { RawRequest } from "../recording.ts";
import { isAmount, isChoice, isPersonal, isSecret, looksLikeChoice } from "./names.ts";
import { type Pair, partsOf } from "./parts.ts";
import { isNumeral, numberLike, textLike } from "./stand-ins.ts";
import type { Vocabulary } from "./vocabulary.ts";

/** A request without its data. */
export interface RequestShape {
  method: string;
  /** Such as `/orders/{}/export`: a segment that may be data is `{}`. */
  path: string;
  query: Pair[];
  json?: unknown;
  form?: Pair[];
  /** Its query and its body needed no stand-in. */
  isVerbatim: boolean;
}

export interface Vocabularies {
  /** For values and paths, so that a change cannot ask for one by writing it down. */
  base: Vocabulary;
  /** For names: a change may be the first to read what clients have sent all along. */
  either: Vocabulary;
}

/** Where a value stands. */
interface Place {
  name: string;
  depth: number;
  /** It, or an object around it, is named like a secret. */
  isSecret: boolean;
}

/** In how many requests a word that the code lacks must be. */
const leastRecurrences = 3;
const maxDepth = 8;
const maxKeys = 60;
const maxItems = 10;
const maxAmount = 10_000;
const top: Place = { name: "", depth: 0, isSecret: false };
const fileEnding = /\.(json|xml|csv|html?|txt|pdf|ics|rss|atom|zip|m?js|css|map|png|jpe?g|gif|svg|webp|ico|woff2?)$/;

/** The shapes of one source's requests, in their order. Nothing is kept unless a rule in this file says so. */
export function shapesOf(requests: RawRequest[], words: Vocabularies): RequestShape[] {
  const counts = new Map<string, number>();
  const certain = requests.map((request) => {
    const asked = new Set<string>();
    // The first pass assumes that every unknown word recurs, to count all that could matter. A shape that relied on
    // that is made again below, with the real counts.
    const shape = new Scrubber(words, (word) => asked.add(word).has(word)).shapeOf(request);
    for (const word of asked) counts.set(word, (counts.get(word) ?? 0) + 1);
    return asked.size === 0 ? shape : undefined;
  });
  const informed = new Scrubber(words, (word) => (counts.get(word) ?? 0) >= leastRecurrences);
  return requests.map((request, index) => certain[index] ?? informed.shapeOf(request));
}

class Scrubber {
  readonly #words: Vocabularies;
  readonly #recurs: (word: string) => boolean;

  constructor(words: Vocabularies, recurs: (word: string) => boolean) {
    this.#words = words;
    this.#recurs = recurs;
  }

  shapeOf(request: RawRequest): RequestShape {
    const { segments, query, json, form } = partsOf(request);
    const path = segments.map(({ text, param }, index) => this.#segment(text, param, segments[index - 1]?.text));
    const payload = {
      query: this.#pairs(query),
      ...(json !== undefined && { json: this.#value(json, top) }),
      ...(form && { form: this.#pairs(form) }),
    };
    const isVerbatim = isDeepStrictEqual([payload.query, payload.json, payload.form], [query, json, form]);
    return { method: request.method, path: `/${path.join("/")}`, ...payload, isVerbatim };
  }

  #segment(text: string, param: string | undefined, before = ""): string {
    const isName = (word: string) => !param && !/(\d\D*){4}/.test(word) && this.#words.base.has(word);
    if (text === "" || isName(text) || (!param && /^(api|v\d)$/.test(text))) return text;
    const ending = fileEnding.exec(text)?.[0] ?? "";
    const stem = text.slice(0, text.length - ending.length);
    // Without a route, the word before is all that says what a segment is, and /orders/ is followed by an id.
    const name =
      param ?? (isChoice(before) && !/^(order|plan|action|operation|channel|view)s?$/.test(before) ? before : "id");
    return isName(stem) || this.#isHarmless(stem, { ...top, name, isSecret: isSecret(name) }) ? text : `{}${ending}`;
  }

  #pairs(pairs: Pair[]): Pair[] {
    return pairs.map(([name, value], index) => {
      const [key, place] = this.#enter(name, top, index);
      const json = /^[[{]/.test(value) ? parseJson(value) : undefined;
      return [key, json === undefined ? this.#text(value, place) : JSON.stringify(this.#value(json, place))];
    });
  }

  #value(value: unknown, place: Place): unknown {
    if (typeof value === "string") return this.#text(value, place);
    if (typeof value === "number") return isPlainAmount(value, place) ? value : numberLike(value);
    if (typeof value === "boolean") return value && !place.isSecret;
    if (Array.isArray(value)) return place.depth >= maxDepth ? [] : this.#list(value, place);
    if (!isMap(value)) return null;
    const entries = Object.entries(value).slice(0, place.depth >= maxDepth ? 0 : maxKeys);
    return Object.fromEntries(
      entries.map(([name, item], index) => {
        const [key, inner] = this.#enter(name, place, index);
        return [key, this.#value(item, inner)];
      }),
    );
  }

  /** The first two items, and then one of each other shape. */
  #list(list: unknown[], place: Place): unknown[] {
    const items = list.slice(0, 100).map((item) => this.#value(item, { ...place, depth: place.depth + 1 }));
    const texts = items.map((item) => JSON.stringify(item));
    return items.filter((_, index) => index < 2 || texts.indexOf(texts[index] ?? "") === index).slice(0, maxItems);
  }

  /** What to call a key, which may be data itself, and the place of its value. */
  #enter(name: string, outer: Place, index: number): [string, Place] {
    const place = { name, depth: outer.depth + 1, isSecret: outer.isSecret || isSecret(name.slice(0, 200)) };
    if (this.#isField(name, outer)) return [name, place];
    const made = isNumeral(name) ? String(index + 1) : `${index > 0 ? `k${index}` : ""}${textLike(name, "")}`;
    return [made, { ...place, name: "id" }];
  }

  #isField(name: string, { depth }: Place): boolean {
    if (name.length > 60 || !/^[\w$@.[\]-]+$/.test(name) || /^\w+@/.test(name) || /(\d\D*){4}/.test(name)) return false;
    // As in filter[status], items[0].sku and $top.
    const words = name.replace(/\[\d\]/g, "").match(/[\w-]+/g) ?? [];
    if (words.length > 0 && words.every((word) => this.#words.either.has(word))) return true;
    // Deeper down, a word that the code lacks is too often a key of a map, such as a user's name.
    return depth === 0 && /^[a-z][A-Za-z_]{0,29}$/.test(name) && this.#recurs(name);
  }

  #text(text: string, place: Place): string {
    const isKept = isNumeral(text) ? isPlainAmount(Number(text), place) : this.#isHarmless(text, place);
    return isKept ? text : textLike(text, place.name);
  }

  #isHarmless(text: string, { name, isSecret }: Place): boolean {
    if (isSecret || !looksLikeChoice(text) || isPersonal(name)) return false;
    if (/^(true|false|null|undefined|NaN|None|on|off|yes|no|asc|desc)$/.test(text)) return true;
    if (text.split(/[,:]/).every((word) => this.#words.base.has(word.replace(/^-/, "")))) return true;
    // One case throughout, but for a region as in en-GB: a name has a capital, and a token has both.
    const isOneCase = !/[a-z]/.test(text) || !/[A-Z]/.test(text.replace(/[-_][A-Z]{2}$/, ""));
    return isChoice(name) && isOneCase && this.#recurs(`${name}=${text}`);
  }
}

const isPlainAmount = (number: number, { name, isSecret }: Place) =>
  !isSecret && isAmount(name) && Math.abs(number) <= maxAmount && Number.isInteger(number * 100);
