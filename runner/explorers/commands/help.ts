import { distinct } from "../../../lib/lists.ts";
import { printable } from "../../../lib/text.ts";
import { choicesIn, listedOptions, type Option, type Parameter, readOption } from "./help-options.ts";

/** What a program's help says about one command. */
export interface Usage {
  text: string;
  options: Option[];
  operands: Parameter[];
  /** Each with its lines of this help, which have to do where it has no help of its own. */
  subcommands: { name: string; description: string; synopsis: string }[];
}

const maxLines = 400;
const maxLineLength = 400;
const group = /\[(?:[^[\]]|\[[^[\]]*\])*\]\S*|<[^>]*>\S*|\{[^}]*\}|\([^)]*\)|\S+/g;
const filler = /^(global )?(options?|flags?|opts|)$/i;
const subcommandPlace = /^((sub)?command|cmd|args?)$/i;
/** With whatever is piped into it. */
const callOfProgram = /^((cat|echo|curl|command) [^|]*\| )?((node|npx|python[\d.]*|go run|-m) )*\S+ ?/;
const bareWord = /^[a-z][\w:-]*$/;

export const looksLikeHelp = (text: string): boolean =>
  /^[\s│]*(usage|synopsis|(\w+ )?(options|commands|flags):?$|--?[a-z][\w-]*[ ,\t])/im.test(text.slice(0, 20_000));

/** Reads the help of argparse, click, commander, yargs, cobra and Go's flag, and what people write in their style. */
export function parseHelp(output: string, programName: string, path: string[]): Usage {
  const lines = printable(output.slice(0, 100_000))
    .split("\n", maxLines)
    .map((line) => line.slice(0, maxLineLength).replace(/^│ [* ]?|[│╭╮╰╯─]/g, " "))
    .map((line) => line.trimEnd());
  const synopses = synopsesIn(lines, programName).flatMap(({ words, description }) => {
    const isOwn = path.every((name, index) => words[index]?.split("|").includes(name));
    return isOwn ? [{ words: words.slice(path.length), description }] : [];
  });
  const isOfSubcommand = ({ words }: Synopsis) => bareWord.test(words[0] ?? "") && !filler.test(words[0] ?? "");
  const own = synopses.find((synopsis) => !isOfSubcommand(synopsis))?.words ?? [];
  const inBraces = own.find((word, index) => word.startsWith("{") && own[index + 1] === "...");
  const subcommands = [
    ...listedCommands(lines, programName),
    ...(synopses.length > 1 ? synopses.filter(isOfSubcommand) : []),
    ...choicesIn(inBraces ?? "", "").map((name) => ({ words: [name], description: describedIn(lines, name) })),
  ].map(({ words: [name = "", ...rest], description }) => ({
    name: name.replace(/[|,].*/, ""),
    description,
    synopsis: rest.join(" "),
  }));

  const { options, operands } = readSynopsis(own.filter((word) => word !== inBraces).join(" "));
  const listed = listedOptions(lines).map((option) => {
    const inSynopsis = options.find(({ name }) => option.flags.includes(name));
    const { placeholder, isList, isJoined } = option.placeholder ? option : (inSynopsis ?? option);
    return { ...option, placeholder, isList, isJoined, isRequired: option.isRequired || !!inSynopsis?.isRequired };
  });
  return {
    text: lines.join("\n"),
    options: [...listed, ...options.filter(({ name }) => !listed.some(({ flags }) => flags.includes(name)))],
    operands: operands
      .filter(({ name }) => subcommands.length === 0 || !subcommandPlace.test(name))
      .map((operand) => ({ ...operand, description: describedIn(lines, operand.name) })),
    subcommands: distinct(subcommands, ({ name }) => name).filter(({ name }) => bareWord.test(name) && name !== "help"),
  };
}

/** From text such as `[--all] --to UNIT <amount> [file...]`. */
export function readSynopsis(synopsis: string): Pick<Usage, "options" | "operands"> {
  const words: string[] = synopsis.match(group) ?? [];
  const options: Option[] = [];
  const operands: Parameter[] = [];
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    const isRequired = !/^[[(]/.test(word);
    const inner = word.replace(/^[[(](.*)[\])]\.*$/, "$1");
    const name = inner.replace(/[<>[\]]|\.{2,}/g, "").trim();
    if (inner.startsWith("-")) {
      const value = isRequired && /^[<{A-Z]/.test(words[0] ?? "") ? ` ${words.shift()}` : "";
      const alternatives = `${inner}${value}`.split(/ \| (?=-)/).flatMap((text) => readOption(text) ?? []);
      options.push(...alternatives.map((option) => ({ ...option, isRequired })));
    } else if (/\w/.test(name) && !filler.test(name) && !operands.some((other) => other.name === name)) {
      const isList = word.includes("...") || [`[${name} ...]`, "..."].includes(words[0] ?? "");
      operands.push({ name, choices: choicesIn(name, ""), description: "", isRequired, isList });
    }
  }
  return { options, operands };
}

interface Synopsis {
  /** After the program's name. */
  words: string[];
  description: string;
}

/** The lines under "Usage", and any other that starts with the program's name and has a placeholder or a comment. */
function synopsesIn(lines: string[], programName: string): Synopsis[] {
  const found: string[] = [];
  let section = "";
  for (const line of lines) {
    const [, label, rest = line] = /^\s*(usage|examples?)\b(?: of .*)?:?(.*)/i.exec(line) ?? [];
    if (label || /^\S.*:$/.test(line)) section = label?.toLowerCase() ?? "";
    const text = rest.trim().replace(/^(\$|or:) +/, "");
    const startsWithName = `${text} `.startsWith(`${programName} `) && /^\s|[<[]/.test(rest);
    if (section === "usage" && found.length > 0 && !label && /^\s+[[{<(]|^\s{10,}\S/.test(line) && !startsWithName) {
      found.push(`${found.pop()} ${text}`);
    } else if (section === "usage" && text !== "" && (label || /^\s+[^\s-]/.test(line))) found.push(text);
    else if (startsWithName && !section.startsWith("example")) found.push(text);
    else if (section === "usage" && found.length > 0) section = "";
  }
  return found.map((text) => toSynopsis(text.replace(callOfProgram, "")));
}

function listedCommands(lines: string[], programName: string): Synopsis[] {
  const found: Synopsis[] = [];
  let isListing = false;
  let indent: number | undefined;
  for (const line of lines.filter(Boolean)) {
    const depth = line.search(/\S/);
    const isHeading = /^\s*(\w+ ){0,3}((sub)?commands|actions):?$/i.test(line);
    if (isHeading || depth === 0 || /^\s*(options|arguments):?$/i.test(line)) {
      isListing = isHeading;
      indent = undefined;
    } else if (isListing && depth <= (indent ?? depth) && !line.trim().startsWith(`${programName} `)) {
      indent = depth;
      found.push(toSynopsis(line.trim().replace(/^\S+\.[cm]?js /, "")));
    }
  }
  return found;
}

function toSynopsis(text: string): Synopsis {
  const [head = "", ...description] = text.split(/\s{2,}|\t| [-#] /);
  return { words: head.replace(/, \w+/g, "").match(group) ?? [], description: description.join(" ") };
}

function describedIn(lines: string[], name: string): string {
  const line = lines.find((other) => other.trimStart().startsWith(`${name}  `));
  return line?.trim().slice(name.length).trim() ?? "";
}
