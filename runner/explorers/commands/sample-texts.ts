import { distinct, inTurns } from "../../../lib/lists.ts";

const people = [
  { id: 3, name: "Grace", city: "Oslo", amount: 12.5, date: "2024-03-14", active: true },
  { id: 1, name: "ada", city: "Lima", amount: 100, date: "2023-11-02", active: false },
  { id: 2, name: "Linus", city: "Oslo", amount: 7, date: "2024-01-30", active: true },
  { id: 4, name: "Mae", city: "Pune", amount: 0, date: "2024-07-09", active: false },
];

const table = (separator: string) =>
  [Object.keys(people[0] ?? {}), ...people.map(Object.values)].map((row) => `${row.join(separator)}\n`).join("");

const yaml = "name: Grace\nversion: 2\ntags:\n  - pear\n  - apple\nserver:\n  city: Oslo\n  active: true\n";

/** By extension. Each is unsorted and has repeats and mixed case, so that most options have something to act on. */
export const sampleTexts: Record<string, string> = {
  txt: "pear and apple\nThe quick brown fox jumps over the lazy dog, twice.\n\napple\napple\n  Apple 10  \n9 name\n",
  json: `${JSON.stringify(people, null, 2)}\n`,
  csv: table(","),
  md: [
    "# Pear notes\n\nSome *text* with a [link](https://example.com/apple) and `code`.\n",
    "## Usage\n\n- pear\n- apple\n- [ ] TODO name it\n\n### Details\n\n```sh\n# a comment\n```\n",
    "## Apple\n\n| name | amount |\n|---|---|\n| Grace | 12 |\n",
  ].join("\n"),
  yaml,
  yml: yaml,
  tsv: table("\t"),
  jsonl: people.map((person) => `${JSON.stringify(person)}\n`).join(""),
  log: ["INFO started apple", "ERROR pear failed", "WARN slow name", "ERROR pear failed", "DEBUG done"]
    .map((entry, index) => `2024-03-14T09:3${index}:00Z ${entry}\n`)
    .join(""),
  html: '<!doctype html>\n<title>Pear</title>\n<h1>Apple</h1>\n<!-- name -->\n<p>A <a href="/pear">link</a></p>\n',
  xml: '<?xml version="1.0"?>\n<people>\n  <person id="3"><name>Grace</name></person>\n  <person id="1"/>\n</people>\n',
  toml: 'name = "Grace"\nversion = 2\n\n[server]\ncity = "Oslo"\nactive = true\n',
  ini: "[server]\nname = Grace\n; a comment\ncity = Oslo\n",
  env: '# a comment\nNAME=Grace\nCITY="Oslo"\nAMOUNT=12\nEMPTY=\n',
  css: "/* pear */\nbody {\n  color: #3366cc;\n  margin: 0px;\n}\n",
  sql: "select name, amount from people where city = 'Oslo' order by 2;\n",
  js: "// TODO name it\nfunction pear(apple) {\n  return apple + 1;\n}\nconsole.log(pear(2));\n",
  py: "import sys\n\n\ndef pear(apple):\n    # TODO name it\n    return apple + 1\n\n\nprint(pear(2))\n",
};

export interface Variant {
  text: string;
  /** A program may well refuse it. */
  isOdd: boolean;
}

const lastWord = /[A-Za-z]{3,40}(?=[^A-Za-z]{0,200}$)/;
const someValue = /(?<=": ?")[A-Za-z]{3,40}(?=[" ])|\b(?:Grace|apple)\b/;
const awkwardFields = '"a.b c": [[1, 2.5], []], "": {}, "big": 9007199254740993, "none": null, ';
/** Longer than the buffer that many line readers start with. */
const longWord = "long".repeat(17_000);

/** The text with another word in one of its values. */
export const withWord = (text: string, word: string): string =>
  text.replace(someValue.test(text) ? someValue : lastWord, () => word);

/** The same input as other machines and other people would write it. */
export function variantsOf(text: string): Variant[] {
  const isJson = /^\s*[[{]/.test(text);
  const [firstLine = ""] = text.split("\n", 1);
  const ordinary = [
    withWord(text, "Zoë Ångström 東京 🙂"),
    text.replaceAll("\n", "\r\n"),
    text.trimEnd(),
    ...(isJson ? [text.replace(/\{(?=\s*")/, `{${awkwardFields}`), withWord(text, String.raw`a \"b\" <c> \\`)] : []),
    `\uFEFF${text}`,
    `${text}\n\n`,
    withWord(text, longWord),
  ];
  const odd = [
    "",
    "\n",
    `${firstLine}\n`,
    withWord(text, ""),
    text.replace(/(?<=": )("[^"\n]*"|[\d.]+)/, "null"),
    text.replace(/,[^,\n]*\n$/, "\n"),
    text.slice(0, text.length / 2),
    text.repeat(2),
    ...(isJson ? ["[]\n", "{}\n", "null\n"] : [withWord(text, String.raw`"a, b" <c> \ 100%`)]),
    firstLine.replace(/\p{L}[\p{L} ]*/gu, "") + text.slice(firstLine.length),
  ];
  const variants = inTurns([ordinary, odd]).filter((variant) => variant !== text);
  return distinct(variants).map((variant) => ({ text: variant, isOdd: !ordinary.includes(variant) }));
}
