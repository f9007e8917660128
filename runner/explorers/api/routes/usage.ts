import type { Shape } from "../shape.ts";
import { captures, literalsIn } from "./syntax.ts";

/** How code treats a value of each type. `@` stands for the expression that holds it. */
const signs: [type: string, pattern: string][] = [
  [
    "array",
    String.raw`isArray\(@|isinstance\(@, list|@\.(?:map|forEach|join|every|some|reduce)\(|@ (?:=|\?\?|\|\|) \[\]|@, \[\]`,
  ],
  [
    "boolean",
    String.raw`typeof @ [!=]==? .boolean|isinstance\(@, bool\)(?! or)|(?:Boolean|bool)\(@|!!@|@ (?:=|===|\?\?) (?:true|false)|@, (?:True|False)`,
  ],
  ["integer", String.raw`(?:isInteger|parseInt|\bint|Atoi)\(@|isinstance\(@, int|@[^\n]{0,20}type=int`],
  [
    "number",
    String.raw`typeof @ [!=]==? .number|(?:Number|parseFloat|float|isFinite|isNaN)\(@|isinstance\(@, \(?(?:int|float)|@ [<>]=? \d`,
  ],
  ["string", String.raw`typeof @ [!=]==? .string|isinstance\(@, str|@\??\.(?:trim|strip|toLowerCase|lower|split)\(`],
];

/** What a handler's use of an input says about it: its type, and the values that it is compared with. */
export function shapeFromUse(name: string, code: string): Shape {
  if (!/^[\w-]{1,60}$/.test(name)) return {};
  const lines = code
    .split("\n")
    .filter((line) => line.includes(name))
    .slice(0, 40)
    .join("\n");
  const holder = String.raw`(?:[\w.?]{1,40}[.[(]["']?)?\b${name}\b(?:["'][\])]?)?`;
  const find = (pattern: string) => captures(lines, new RegExp(pattern.replaceAll("@", holder), "g"));
  const type = signs.find(([, pattern]) => find(pattern).length > 0)?.[0];

  const collections = [
    ...find(String.raw`(\[[^\]\n]{1,200}\]|\b\w+)\.(?:includes|has|indexOf)\(@`),
    ...find(String.raw`@ (?:not )?in ([[({][^\])}\n]{1,200}|\w+)`),
    ...find(String.raw`\b([A-Za-z_]+)\[@\]`),
  ];
  const values = [
    ...collections.flatMap((collection) => membersOf(collection, code)),
    ...find(String.raw`(?<!typeof [\w.?]{0,40})@ [!=]==? ["']([\w-]+)["']`),
    ...find(String.raw`@(?: =| \?\?| \|\||,| or) ["']([\w-]+)["']`).filter(() => collections.length > 0),
  ];
  return { type, enum: values.length > 0 ? [...new Set(values)].slice(0, 12) : undefined };
}

/** The members of a list, or the keys of a table, written in place or as a constant. */
function membersOf(collection: string, code: string): string[] {
  const written = /^\w+$/.test(collection)
    ? (new RegExp(String.raw`\b${collection}\b[^=\n]{0,60}= (?:new Set\(|frozenset\()?([[({][^\]}]{1,600})`).exec(
        code,
      )?.[1] ?? "")
    : collection;
  const keys = written.startsWith("{") ? captures(written, /[{,]\s{0,20}["']?([\w-]+)["']?:/g) : [];
  return keys.length > 0 ? keys : literalsIn(written).filter(Boolean);
}
