import { posix } from "node:path";
import { plausibleValue } from "../values.ts";
import type { Command } from "./command.ts";
import type { Option, Parameter } from "./help-options.ts";
import { withWord } from "./sample-texts.ts";
import { folderOf, type Samples, soundsLikeOutput } from "./samples.ts";
import { ownPort } from "./shell.ts";

/** A value for an option or an operand, with the files that it names. */
export interface Value extends Pick<Command, "files"> {
  text: string;
}

export type ValueKind = "choice" | "output" | "file" | "folder" | "address" | "number" | "other";

const labelOf = (parameter: Parameter | Option) =>
  `${parameter.name} ${"placeholder" in parameter ? (parameter.placeholder ?? "") : ""}`
    .replace(/[^A-Za-z]+/g, " ")
    .toLowerCase();

const numeric =
  /\b(n|num\w*|u?int\w*|float|count|limit|max\w*|min\w*|width|depth|size|length|level|indent|top|id|index|offset|precision|days|seconds|ms|timeout|amount)\b/;

/** For an option whose placeholder only gives a type, as in Go's `-in string`. */
function isDescribedAsInput({ description }: Parameter, label: string): boolean {
  const opening = description.split(" ", 4).join(" ");
  const isOther = /output|write|save|log|extension|type|pattern/i.test(opening);
  return / (string|value|text) ?$/.test(label) && /\b(file|path)\b/i.test(opening) && !isOther;
}

export function kindOfValue(parameter: Parameter): ValueKind {
  const label = labelOf(parameter);
  if (parameter.choices.length > 0) return "choice";
  if (/file\b.*\burl|url\b.*\bfile/.test(label)) return "file";
  if (/\b(port|host\w*|addr\w*|url|uri|bind|proxy|endpoint|server|socket|pid|process)\b/.test(label)) return "address";
  if (soundsLikeOutput(parameter.name) && !/format|type|style/.test(label)) return "output";
  if (/\b(dir\w*|folder|root|cwd)\b/.test(label)) return "folder";
  if (/(?<!pro)file|\b(paths?|inputs?|src|source|config|csv|json|template)\b/.test(label)) return "file";
  if (numeric.test(label) || /\bnumber of|default:? "?\d+"?[\])]/i.test(parameter.description)) return "number";
  if (parameter.name.startsWith("-")) return isDescribedAsInput(parameter, label) ? "file" : "other";
  if (/\bvalue\b/.test(label)) return "number";
  return /\b(file|path)\b/i.test(parameter.description) ? "file" : "other";
}

/** These fit the standard samples. */
const wordsByLabel: [RegExp, string[]][] = [
  [/\b(delim\w*|sep\w*)\b/, [";", ","]],
  [/\b(col\w*s|col|column|fields?|keys?|sort|by|group|select)\b/, ["name", "amount"]],
  [/\b(pattern|regexp?|query|search|filter|match|grep|term|word|exclude|include|ignore)\b/, ["apple", "Oslo"]],
  [/\b(format|type)\b/, ["json", "csv"]],
  [/\b(encoding|charset)\b/, ["utf-8", "latin1"]],
  [/\b(since|after|from|start)\b/, ["2024-02-01"]],
  [/\b(until|before|end)\b/, ["2024-02-01"]],
  [/\b(duration|interval)\b/, ["1s"]],
  [/\b(command|cmd|exec)\b/, ["echo hello"]],
];

/** What a user might give, the likeliest first. Free text holds `word`. */
export function plausibleValues(parameter: Parameter, word: string, samples: Samples, hints: string[]): Value[] {
  const label = labelOf(parameter);
  const plain = (...texts: string[]) => texts.map((text) => ({ text }));
  const inputs = () => samples.likeliest([`${label} ${parameter.description}`, ...hints]).slice(0, 4);
  switch (kindOfValue(parameter)) {
    case "choice":
      return plain(...parameter.choices);
    case "address":
      if (/\bport\b/.test(label)) return plain(ownPort);
      return /\b(ur[li]|endpoint)\b/.test(label) ? plain(`https://example.com/${word}`) : [];
    case "output":
      return plain(/dir|folder/i.test(`${label} ${parameter.description}`) ? `out-${word}` : `out-${word}.txt`);
    case "folder":
      return [{ text: "inputs", files: folderOf("inputs", inputs()) }];
    case "file":
      return inputs().map(({ path, text }) => ({ text: path, ...(!samples.has(path) && { files: { [path]: text } }) }));
    case "number":
      return /\b(id|index)\b/.test(label) ? plain("1", "2") : plain("2", "1", "30");
    case "other": {
      const quoted = /(?:e\.g\.|such as|like|example:),? ["'`]?([\w:%,.=-]*[\w%])/.exec(parameter.description)?.[1];
      const fitting = wordsByLabel.find(([pattern]) => pattern.test(label))?.[1] ?? [
        plausibleValue([label], word),
        "2",
      ];
      return plain(...(quoted ? [quoted] : []), ...fitting);
    }
  }
}

/** A second file beside the first, in the same format and with other content. */
export function siblingOf({ text: path, files }: Value, samples: Samples): Value | undefined {
  const content = samples.textOf(path, files);
  const name = `other-${posix.basename(path)}`;
  return content ? { text: name, files: { [name]: withWord(content, "Hedy") } } : undefined;
}

/** What users give by mistake, or at the edge of what is allowed. */
export const oddValues: Record<ValueKind, string[]> = {
  choice: ["unknown"],
  output: ["no-such-folder/out.txt"],
  file: ["no-such-file.txt"],
  folder: ["no-such-folder"],
  address: [],
  number: ["0", "999", "-1", "abc", "1.5"],
  other: ["", "Zoë 東京 🙂", "it's (a) [b* 100%"],
};
