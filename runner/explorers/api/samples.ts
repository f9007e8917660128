import type { Random } from "../random.ts";
import { plausibleValue } from "../values.ts";
import type { Fields, Shape } from "./shape.ts";

/** Gives the value of a field that points to another record, if there is one. */
export type Referrer = (name: string) => string | undefined;

const maxLength = 5000;

const spaced = (name: string) =>
  name
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .replace(/[_-]/g, " ")
    .toLowerCase();
const flags =
  /^(is|has|can|allow) |^(done|completed?|active|enabled|published|archived|pinned|public|private|starred|favou?rite|read|paid|in stock|available)$/;
const lists = /^(tags|items|labels|categories|lines|options|choices|ingredients|members|participants)$| (ids|list)$/;
const freeText =
  /\b(name|title|e?mail|username|slug|text|body|content|description|message|note|comment|label|subject|question|author)$/;

export const isHost = (name: string) => /\b(host|hostname|domain|server)$/.test(spaced(name));
export const isReference = (name: string) => / (id|uuid)s?$/.test(spaced(name));

export function typeOf(name: string, shape: Shape): string {
  if (shape.type) return shape.type;
  if (shape.properties) return "object";
  if (shape.items || lists.test(spaced(name))) return "array";
  if (flags.test(spaced(name))) return "boolean";
  const isCount = /^\d{1,4}$/.test(plausibleValue([name], "")) && !/cv[cv]/i.test(name);
  return isCount || shape.minimum !== undefined || /\b(id|offset|score|votes|cents|capacity)$/.test(spaced(name))
    ? "integer"
    : "string";
}

/** A value that should be accepted. Free text holds a new word each time, by which it is known again. */
export function sampleOf(name: string, shape: Shape, random: Random, refer?: Referrer): unknown {
  const type = typeOf(name, shape);
  if (type === "object") return sampleFields(shape.properties ?? {}, random, refer);
  if (type === "array") {
    const item = () => sampleOf(name.replace(/s$/, ""), shape.items ?? {}, random, refer);
    return Array.from({ length: Math.min(Math.max(shape.minItems ?? 1, 1), 20) }, item);
  }
  const reference = refer?.(name);
  if (reference) return reference;
  if (shape.enum?.length) return shape.enum.includes(shape.example) ? shape.example : shape.enum[0];
  if (type === "boolean") return typeof shape.example === "boolean" ? shape.example : false;
  if (type === "string") return sampleText(name, shape, random);
  const usual = Number(shape.example ?? (isReference(name) ? 1 : plausibleValue([name], "2")));
  return Math.min(Math.max(Number.isNaN(usual) ? 2 : usual, shape.minimum ?? -Infinity), shape.maximum ?? Infinity);
}

export function sampleFields(fields: Fields, random: Random, refer?: Referrer): Record<string, unknown> {
  const wanted = Object.entries(fields).filter(([, { isUnwanted }]) => !isUnwanted);
  return Object.fromEntries(wanted.map(([name, shape]) => [name, sampleOf(name, shape, random, refer)]));
}

function sampleText(name: string, { example, format, pattern, minLength = 0, maxLength: most }: Shape, random: Random) {
  if (isHost(name)) return "example.com";
  const word = random.word();
  const made = plausibleValue([format ?? "", name], word);
  const isOwn = freeText.test(spaced(name)) || /^https?:/.test(String(example)) || made.startsWith("https:");
  if (typeof example === "string" && example !== "" && (pattern || !isOwn)) return example;
  if (pattern) return matching(pattern, random);
  const text = /^https?:/.test(String(example))
    ? plausibleValue(["url"], word)
    : made.length > (most ?? maxLength)
      ? word
      : made;
  return text.padEnd(Math.min(minLength, maxLength), "x").slice(0, most);
}

/** Text for the plain patterns that codes and slugs have. The pattern is the branch's, so it is read and never run. */
function matching(pattern: string, random: Random): string {
  const firstChoices = pattern.slice(0, 200).replace(/\|[^)]*|\(\?:|[()]|^\^|\$$/g, "");
  const atoms = firstChoices.matchAll(/(\[[^\]]+\]|\\.|.)(?:\{(\d+)(?:,(\d*))?\}|([+*?]))?/g);
  return [...atoms]
    .map(([, atom = "", least, most, sign]) => {
      const letters = /a-z|\\w|\\S|^\.$|^\[\^/.test(atom)
        ? "abcdefgh"
        : /A-[FZ]/.test(atom)
          ? "ABCDEF"
          : /0-9|\\d/.test(atom)
            ? "123456789"
            : atom.replace(/^[[\\]+/, "").charAt(0);
      const count = least ? Math.max(Number(least), Math.min(Number(most ?? 0), 6)) : sign === "+" ? 6 : sign ? 0 : 1;
      return Array.from({ length: Math.min(count, 100) }, () => letters[random.below(letters.length || 1)]).join("");
    })
    .join("");
}

/** The made-up word in a sample, if it has one. */
export const markIn = (value: unknown) =>
  typeof value === "string" ? /\b(?:[bdfgklmnprtvz][aeiou]){3}(?=x*\b)/.exec(value)?.[0] : undefined;
