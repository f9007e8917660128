import { posix } from "node:path";
import { codeBlocks, shownFiles, typedLines } from "./code-blocks.ts";
import { type Command, isOption, type Program } from "./command.ts";
import { spellsHarm, tamed } from "./restraint.ts";
import { folderOf, type Samples, soundsLikeOutput } from "./samples.ts";
import { splitLine, type Token } from "./shell.ts";

const maxPages = 12;
const maxPerPage = 40;
const page = /(^|\/)(readme|usage)(\.(md|mkd|markdown|rst|txt))?$|^docs?\/.*\.(md|mdx|rst)$/i;
const history = /change|release|migrat|upgrad|history|contribut/i;
const runner =
  /^(npx|bunx|pnpx|uvx|node|tsx|bun|python[\d.]*|py|pipx|poetry|uv|pnpm|yarn|npm|go|run|exec|dlx|-m|-y|--yes)$/;
const placeholder = /(^|\s)(\[[\w ./<>|=-]+\]|<[\w ./|-]+>|\.\.\.|…)(\.\.\.)?(?=\s|$)/;
const someFolder = /[/_-](dir|directory|folder|project)\/?$|^(\.\/)?\w+\/$/;
const pipedFile = "piped.txt";

type Input = Pick<Command, "stdin" | "from">;

export interface Setting {
  program: Program;
  samples: Samples;
  hasServer: boolean;
}

/** For each page of the docs, the calls of the program that it shows, in order. */
export function documentedCommands(texts: Map<string, string>, setting: Setting): Command[][] {
  const pages = [...texts].filter(([path]) => page.test(path) && !history.test(path)).slice(0, maxPages);
  return pages.map(([, text]) => commandsOnPage(text, setting)).filter((commands) => commands.length > 0);
}

function commandsOnPage(text: string, setting: Setting): Command[] {
  const blocks = codeBlocks(text);
  const shown = shownFiles(blocks);
  const made = new Set<string>();
  const isSafe = (word: string) => tamed(word, setting.hasServer) !== undefined;
  return blocks
    .flatMap(typedLines)
    .flatMap((line) => commandsInLine(line, setting.program, shown))
    .filter(({ args, stdin = "", from = "", into = "" }) => [...args, stdin, from, into].every(isSafe))
    .filter(({ args }) => !spellsHarm(args))
    .slice(0, maxPerPage)
    .map((command) => ({
      ...command,
      args: command.args
        .map((arg) => tamed(arg, setting.hasServer) ?? "")
        // A pattern after an option is usually for the program to match.
        .flatMap((arg, index, all) =>
          isOption(all[index - 1] ?? "") && !arg.includes("/") ? arg : setting.samples.expand(arg),
        ),
      ...(command.stdin && { stdin: tamed(command.stdin, false) }),
    }))
    .map((command) => withItsFiles(command, shown, made, setting.samples));
}

/** Adds the files that the command reads and the repository lacks: as the page shows them, or else made up. */
function withItsFiles(command: Command, shown: Map<string, string>, made: Set<string>, samples: Samples): Command {
  const files: Record<string, string> = {};
  const words = [...command.args.flatMap((arg) => (isOption(arg) ? arg.split("=") : [arg])), "<", command.from ?? ""];
  for (const [index, word] of words.entries()) {
    const before = words[index - 1] ?? "";
    if (samples.has(word) || made.has(word) || !/^[\w./-]+$/.test(word)) continue;
    const isOutput = isOption(before) ? soundsLikeOutput(before) : soundsLikeOutput(posix.basename(word));
    const text = isOutput ? undefined : (shown.get(posix.normalize(word)) ?? samples.madeUp(word));
    if (text !== undefined) files[word] = text;
    else if (!isOutput && someFolder.test(word)) Object.assign(files, folderOf(word, samples.likeliest([])));
    else made.add(word);
  }
  made.add(command.into ?? "");
  return Object.keys(files).length > 0 ? { ...command, files } : command;
}

/** Only calls of the program are kept. What `echo` or `cat` would feed it becomes its input, and the rest is dropped. */
export function commandsInLine(line: string, program: Program, shown = new Map<string, string>()): Command[] {
  const unquoted = line.replace(/'[^']*'|"[^"]*"/g, "x");
  if (
    placeholder.test(unquoted) ||
    /[()]| = /.test(unquoted.replace(/ #.*/, "")) ||
    /\$\(|`/.test(line.replace(/'[^']*'/g, ""))
  )
    return [];
  const commands: Command[] = [];
  let fed: Input | undefined;
  let isStarved = false;
  for (const { words, redirects, isPiped } of stagesOf(splitLine(line) ?? [])) {
    // Without what another program would have piped in, it is not the command that the docs show.
    const args: string[] | undefined = isStarved ? undefined : argumentsFor(program, words);
    const into = redirects.get(">") ?? redirects.get(">>");
    if (args) {
      const from = redirects.get("<");
      const stdin = redirects.get("<<<");
      const feeder = fed?.from === pipedFile ? commands.at(-1) : undefined;
      if (feeder) feeder.into = pipedFile;
      commands.push({ args, ...fed, ...(from && { from }), ...(stdin && { stdin }), ...(into && { into }) });
    }
    const output: Input | undefined = args ? { from: pipedFile } : outputOf(words);
    if (into && output?.stdin) shown.set(into, output.stdin);
    fed = isPiped ? output : undefined;
    isStarved = isPiped && !output;
  }
  return commands;
}

function stagesOf(tokens: Token[]) {
  const next = () => ({ words: [] as string[], redirects: new Map<string, string>(), isPiped: false });
  let stage = next();
  const stages = [stage];
  for (const [index, { text, isOperator }] of tokens.entries()) {
    const before = tokens[index - 1];
    if (isOperator && /^[|;&]+$/.test(text)) {
      stage.isPiped = text === "|";
      stage = next();
      stages.push(stage);
    } else if (!isOperator && before?.isOperator && /[<>]$/.test(before.text)) stage.redirects.set(before.text, text);
    else if (!isOperator) stage.words.push(text);
  }
  return stages;
}

function outputOf([name, ...args]: string[]): Input | undefined {
  const text = args.filter((arg) => !/^-[en]+$/.test(arg)).join(" ");
  const unescaped = text.replaceAll("\\n", "\n").replaceAll("\\t", "\t");
  if (name === "cat" && args.length === 1) return { from: text };
  if (name === "printf" && args.length === 1) return { stdin: unescaped };
  return name === "echo" ? { stdin: `${args[0] === "-e" ? unescaped : text}\n` } : undefined;
}

/** The arguments, if the words call the program: by its name, by its file, or through npx, python -m and the like. */
export function argumentsFor({ name, launcher }: Program, words: string[]): string[] | undefined {
  const bare = (word: string) => word.replace(/^\.\/|(?<=.)@[\w.]+$/g, "").replaceAll("_", "-");
  const names = [name, ...launcher.split(" ").filter((word) => !runner.test(word))].map(bare);
  const start = words.findIndex((word) => !runner.test(word) && !/^[A-Z_]+=/.test(word));
  const called = bare(words[start] ?? "");
  const isGoPackage = words[start - 2] === "go" && /^(\.|main\.go)$/.test(called);
  const isProgram = names.includes(called) || posix.parse(called).name === bare(name) || isGoPackage;
  if (start < 0 || !isProgram) return undefined;
  const args = words.slice(start + 1);
  return words.includes("npm") && args[0] === "--" ? args.slice(1) : args;
}
