import { isMap } from "../../crds/lenient-read.ts";
import { variablePattern } from "../../crds/variables.ts";

// All text from a branch enters a generated file through this module, and so stays inside a literal.

const asEscapes = (character: string) => `\\u{${character.codePointAt(0)?.toString(16)}}`;

/** Invisible characters are written out, so that the file reads as it runs. */
const stringLiteral = (text: string): string => JSON.stringify(text).replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, asEscapes);

/** A value as it is, whatever its strings hold. */
export const literal = (value: unknown): string => write(value, stringLiteral);

/** An object's source, from the sources of its values. Those without one are left out. */
export function objectOf(sources: Record<string, string | undefined>): string {
  // Written plainly, __proto__ would set the prototype.
  const keyOf = (key: string) =>
    key === "__proto__" ? '["__proto__"]' : /^[A-Za-z_]\w*$/.test(key) ? key : stringLiteral(key);
  const entries = Object.entries(sources).flatMap(([key, source]) => (source ? [`${keyOf(key)}: ${source}`] : []));
  return entries.length === 0 ? "{}" : `{ ${entries.join(", ")} }`;
}

function write(value: unknown, writeString: (text: string) => string): string {
  if (typeof value === "string") return writeString(value);
  if (Array.isArray(value)) return `[${value.map((item) => write(item, writeString)).join(", ")}]`;
  if (!isMap(value)) return JSON.stringify(value ?? null);
  return objectOf(Object.fromEntries(Object.entries(value).map(([key, item]) => [key, write(item, writeString)])));
}

/** Writes values that may use the variables which earlier steps have saved. */
export class Scope {
  readonly names = new Set<string>();

  value(value: unknown): string {
    return write(value, (text) => this.#template(text, (variable) => `asText(${variable})`));
  }

  /** In JSON, a variable that stands alone keeps its type. */
  json(value: unknown): string {
    return write(value, (text) => {
      const alone = /^\$\{(\w+)\}$/.exec(text)?.[1];
      return alone && this.names.has(alone) ? `saved.${alone}` : this.value(text);
    });
  }

  /** A variable that starts an address is a whole link. Anywhere else it is one value. */
  address(text: string): string {
    return this.#template(text, (variable, at) =>
      at === 0 ? `asText(${variable})` : `encodeURIComponent(asText(${variable}))`,
    );
  }

  #template(text: string, insert: (variable: string, at: number) => string): string {
    const pieces = [""];
    let next = 0;
    for (const { 0: whole, 1: escaped, 2: name = "", index } of text.matchAll(variablePattern)) {
      const before = pieces.pop() + text.slice(next, index);
      if (escaped || !this.names.has(name)) pieces.push(before + whole.slice(escaped ? 1 : 0));
      else pieces.push(before, insert(`saved.${name}`, index), "");
      next = index + whole.length;
    }
    pieces.push(pieces.pop() + text.slice(next));
    return pieces
      .map((piece, index) => (index % 2 === 1 ? piece : stringLiteral(piece)))
      .filter((source) => pieces.length === 1 || source !== '""')
      .join(" + ");
  }
}
