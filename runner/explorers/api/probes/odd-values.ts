import { isHost } from "../samples.ts";
import type { Shape } from "../shape.ts";

export const nonAscii = "Zoë 東京 😀";

const long = (length: number) => "a".repeat(Math.min(length, 20_000));

const ofFormat: [RegExp, unknown[]][] = [
  [
    /date|time|_at$|At$|due|deadline|day|from|until|since/,
    [
      "2031-02-30",
      "2031-13-45T25:61:00Z",
      "0001-01-01",
      "9999-12-31",
      "2032-02-29",
      "2031-03-14T09:30:00+05:30",
      "2031-03-14T09:30:00",
      "2001-03-14",
    ],
  ],
  [/mail/i, ["nobody", "A.B+c@Example.COM", "@example.com"]],
];

/** An app may fetch these, so none names another host. */
const oddAddresses = [
  "",
  "example.com",
  `https://example.com/${nonAscii}`,
  "https://",
  "https://example.com/a b?c=%#d",
  "/relative",
  "not a url",
  `https://example.com/${long(3000)}`,
  [],
  {},
];

/** What people and programs send by mistake, the likeliest to do harm first. Undefined leaves the input out. */
export function oddValues(name: string, shape: Shape, valid: unknown): unknown[] {
  const choices = shape.enum?.slice(0, 8) ?? [];
  return [undefined, null, ...choices, ...ofType(name, shape, valid)].filter((value) => value !== valid);
}

function ofType(name: string, shape: Shape, valid: unknown): unknown[] {
  if (typeof valid === "boolean") return [!valid, "yes", 0, [], {}];
  if (Array.isArray(valid)) {
    const [item] = valid;
    return [[], "text", [null], [item, item], [7], {}, 7, [[]], [""], [{}], Array.from({ length: 120 }, () => item)];
  }
  if (typeof valid === "object") return [{}, "text", [], 7];
  if (typeof valid === "number") {
    const bounds = [shape.minimum, shape.maximum].flatMap((bound) =>
      bound === undefined ? [] : [bound, bound - 1, bound + 1],
    );
    return [
      0,
      -1,
      "text",
      ...bounds,
      1.5,
      1,
      0.001,
      "",
      String(valid),
      999_999,
      2 ** 31,
      2 ** 63,
      1e308,
      -(2 ** 63) * 2,
      true,
      [],
      {},
    ];
  }
  if (isHost(name) || /^https?:/.test(String(valid))) return oddAddresses;
  const lengths = [shape.minLength, shape.maxLength].flatMap((length) =>
    length ? [long(length), long(length + 1)] : [],
  );
  const formatted = ofFormat.flatMap(([pattern, values]) => (pattern.test(`${shape.format} ${name}`) ? values : []));
  const word = /^\w+$/.test(String(valid)) ? `${valid} ` : "";
  return [
    "",
    7,
    `${word}${nonAscii}`,
    ...lengths,
    long(300),
    ...formatted,
    " ",
    'O\'Neil "a" <b>&(c[ 100% \\',
    "東京",
    "a",
    ["text"],
    {},
    true,
    long(10_000),
    "two\nlines",
    "a\u0000b",
    "constructor",
    "0",
    "-1",
    "a/b.c",
    "-",
  ];
}

/** The same for a place where everything is text. */
export function oddTexts(name: string, shape: Shape, valid: unknown): string[] {
  const values = oddValues(name, shape, valid).filter(
    (value) => value !== undefined && (value === null || typeof value !== "object"),
  );
  const numeric = typeof valid === "number" ? ["99999999999999999999", "NaN"] : [];
  return [...new Set([...values.map((value) => String(value).slice(0, 2000)), ...numeric])];
}

export const oddIds = [
  "999999",
  "not-an-id",
  "0",
  "-1",
  "00000000-0000-4000-8000-000000000000",
  "1.5",
  "99999999999999999999",
  "%E0%A4%A",
  encodeURIComponent(nonAscii),
  "null",
  "constructor",
  "a%20b",
  "a%2Fb",
  "%00",
  "a'b",
  long(300),
];
