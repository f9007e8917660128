// Repeating a pass cannot show that a value is noise when it is fixed for a build, a side or a day. Such values are
// known by their shape. Every repetition is bounded or anchored, since the text comes from the branch.

const month =
  "(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sept?|Oct|Nov|Dec|(?:Septem|Octo|Novem|Decem)ber)\\.?";
const weekday = "(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]{0,6},? )?";
const day = "\\d{1,2}(?:st|nd|rd|th)?";
const assetExtension = "(?:m?js|css|map|wasm|woff2?|ttf|png|jpe?g|gif|svg|webp|avif|ico)";

const shapes: [name: string, pattern: RegExp][] = [
  ["uuid", /(?<![0-9a-f])[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}/gi],
  ["token", /\beyJ[\w-]{5,2000}\.[\w-]{5,4000}\.[\w-]*/g],
  ["timestamp", /\b\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d(?:[.,]\d{1,9})?)?(?:Z|[+-]\d\d:?\d\d)?/g],
  ["date", /\b(?:\d{4}([-/])\d\d?\1\d\d?|\d\d?([-/.])\d\d?\2\d{4})\b/g],
  ["date", new RegExp(`\\b${weekday}(?:${month} ${day}|${day}[ -]${month})(?:,?[ -]\\d{4})?(?!\\w)`, "g")],
  ["position", /(?<=\.[a-z]{1,4}):\d+:\d+\b/g],
  ["time", /\b\d\d?:\d\d(?::\d\d(?:\.\d{1,9})?)?(?:\s?[ap]m)?\b/gi],
  ["ago", /\b(?:(?:\d{1,4}|an?|a few) ?(?:s|m|h|sec|second|min|minute|hour|day)s? ago|just now)\b/gi],
  ["duration", /\b(?:\d{1,9}(?:\.\d{1,9})? ?(?:ms|µs|ns)|\d{1,9}\.\d{1,9} ?(?:s|secs?|seconds))\b/g],
  ["epoch", /\b1[5-9]\d{8}(?:\d{3}){0,3}(?:\.\d{1,9})?\b/g],
  ["port", /(?<=localhost:|127\.0\.0\.1:|\[::1?\]:)\d{4,5}\b/g],
  // Outside a container, each side runs in a folder of its own name.
  ["side", /(?<=\w\/)(?:base|head)(?=\/)/g],
  ["hash", new RegExp(`(?<=\\w[.-])(?=[\\w-]{0,7}[A-Z\\d])[\\w-]{8}(?=\\.${assetExtension}\\b)`, "g")],
];

const isHex = (word: string) => /^[0-9a-f]{7,}$/i.test(word) && /\d/.test(word) && /[a-f]/i.test(word);

/** Words and names change between digits, small letters and capitals far less often than random text does. */
function looksRandom(word: string): boolean {
  if (/^[a-z]*([A-Z][a-z]+)+$/.test(word)) return false;
  if (/^[A-Za-z\d]{20,}$/.test(word) && /\d[A-Za-z]+\d/.test(word)) return true;
  const runs = word.match(/[A-Z][a-z]{2,}|[A-Z]+|[a-z]+|\d+/g) ?? [];
  const characters = runs.join("").length;
  const pieces = word.split(/[^A-Za-z\d]+/).filter(Boolean).length;
  return characters >= 12 && runs.length - pieces >= characters / 4;
}

/** Without padding, a plus or great length, it could be a path. */
const isBase64 = (word: string) => (/\+|=$/.test(word) || word.length >= 60) && looksRandom(word.replace(/\W/g, ""));

const maskedId = "‹id›";

/** Replaces each opaque value by the name of its shape. */
export function maskOpaque(text: string): string {
  return shapes
    .reduce((masked, [name, pattern]) => masked.replace(pattern, `‹${name}›`), text)
    .replace(/[A-Za-z\d+/]{20,}={0,2}/g, (word) => (isBase64(word) ? maskedId : word))
    .replace(/[A-Za-z\d]{7,}/g, (word) => (isHex(word) ? maskedId : word))
    .replace(/[\w-]{12,}={0,2}/g, (word) => (looksRandom(word) ? maskedId : word))
    .replace(/(?:\b[a-z]{1,8}_)?([A-Za-z\d]{12,})/g, (whole, word) => (looksRandom(word) ? maskedId : whole));
}

/** By chance an id can look like a number or a word, and then only its counterpart gives it away. */
export function isSameWord(a: string, b: string): boolean {
  if (a === b) return true;
  return (a === maskedId || b === maskedId) && /^([0-9a-f]{7,}|(?=.*[A-Z\d])\w{12,})$/.test(a === maskedId ? b : a);
}
