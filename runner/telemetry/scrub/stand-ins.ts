import { isHost } from "../../explorers/api/samples.ts";
import { plausibleValue } from "../../explorers/values.ts";

/** It is in each made-up text. A probe puts a new word in its place, so that values which must be unique are. */
export const standInWord = "anyword";

const longText = 256;

const forms: [RegExp, string][] = [
  [/^\s+$/, " "],
  [/^[^\s@]+@[^\s@]+\.[^\s@]+$/, `${standInWord}@example.com`],
  [/^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i, plausibleValue(["uuid"], "")],
  [/^[\da-f]{24}$/, "1a".repeat(12)],
  [/^https?:\/\//i, `https://example.com/${standInWord}`],
  [/^\d{4}-\d\d-\d\d$/, "2031-03-14"],
  [/^\d{4}-\d\d$/, "2031-03"],
  [/^\d{4}-\d\d-\d\dT[\d:.]+Z$/, "2031-03-14T09:30:00Z"],
  [/^\d{4}-\d\d-\d\dT[\d:.]+[+-]\d\d:?\d\d$/, "2031-03-14T09:30:00+02:00"],
  [/^\d{4}-\d\d-\d\dT[\d:.]+$/, "2031-03-14T09:30:00"],
  [/^\d{4}-\d\d-\d\d [\d:.]+$/, "2031-03-14 09:30:00"],
  [/^\d\d?[/.]\d\d?[/.]\d{4}$/, "03/03/2031"],
  [/^\d\d:\d\d(:\d\d)?$/, "09:30"],
  [/^\d{1,3}(\.\d{1,3}){3}$/, "192.0.2.1"],
  [/^\+[\d\s().-]{7,20}$/, plausibleValue(["phone"], "")],
];

export const isNumeral = (text: string): boolean => /^-?\d{1,30}([.,]\d{1,30})?$/.test(text);

/** Its sign, its count of digits and whether it has a fraction, and nothing else. */
function numeralLike(text: string): string {
  if (!/[1-9]/.test(text)) return text;
  return text.replace(/\d+/, (whole) => whole.replace(/(?!^0)\d/g, "1")).replace(/(?<=[.,])\d+/, "5");
}

export function numberLike(number: number): number {
  const text = String(number);
  return isNumeral(text) ? Number(numeralLike(text)) : Math.sign(number) * (Math.abs(number) < 1 ? 0.5 : 1e21);
}

/** Made-up text of the same form. Of free text it keeps only the traits that tend to break code. */
export function textLike(text: string, name: string): string {
  if (text === "") return "";
  if (isNumeral(text)) return numeralLike(text);
  const form = text.length <= longText ? forms.find(([pattern]) => pattern.test(text))?.[1] : undefined;
  if (form) return form;
  if (isHost(name)) return "example.com";
  const usual = plausibleValue([name], standInWord);
  // The name may promise a number or a date, and the client sent something else.
  const made = usual.includes(standInWord) || /pass|pwd|curr|country|colou?r/i.test(name) ? usual : standInWord;
  const traits = [
    /\S \S/.test(text) && !made.includes(" ") && " text",
    text.includes("'") && "'s",
    /[^\p{ASCII}]/u.test(text) && "é",
    /\p{Extended_Pictographic}/u.test(text) && "🙂",
    text.includes("\n") && "\nmore",
  ];
  const marked = made + traits.filter(Boolean).join("");
  return text.length > longText
    ? marked.padEnd(Math.min(2 ** Math.floor(Math.log2(text.length)), 4096) + 1, "x")
    : marked;
}
