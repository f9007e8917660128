import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Command } from "commander";
import { expect, test } from "vitest";
import { createProgram } from "../../cli/program.ts";
import { type Page, type Piece, pages, problemsIn } from "./pages.ts";
import { chartDefaults } from "./yaml-kinds.ts";

const program = createProgram();

/** Each simple command of a page, without its comment, its variables or the text that it quotes. */
function commandsIn({ blocks, inlineCode }: Page): Piece[] {
  return [...blocks.filter(({ language }) => language === "sh"), ...inlineCode].flatMap(({ place, text }) =>
    text
      .replaceAll("\\\n", " ")
      .replace(/'[^'\n]*'|"[^"\n]*"/g, "TEXT")
      .replace(/(^| )#.*/gm, "")
      .split(/\n|&&|;/)
      .map((line) => ({ place, text: line.trim().replace(/^(\w+=\S* +)+/, "") })),
  );
}

const flagsIn = (line: string) => line.match(/(?<![\w-])--?[a-z][\w-]*/g) ?? [];

function trialrunProblems(line: string): string[] {
  const [name, ...words] = line.split(/ +/);
  if (name !== "trialrun") return [];
  let command: Command = program;
  for (const word of words) {
    if (command.commands.length === 0 || !/^[a-z]+$/.test(word)) break;
    const next = command.commands.find((each) => each.name() === word);
    if (!next) return [`${command.name()} has no command ${word}`];
    command = next;
  }
  // Commander has no getter for the subcommand that runs when none is named.
  const runs = command.commands.find((each) => each.name() === Reflect.get(command, "_defaultCommandName")) ?? command;
  const known = ["--help", ...runs.options.flatMap(({ short, long }) => [short, long])];
  return flagsIn(line)
    .filter((flag) => !known.includes(flag))
    .map((flag) => `${command.name()} has no option ${flag}`);
}

/** A script's options count when the file that it starts declares them, for commander or for parseArgs. */
function npmProblems(line: string, page: string): string[] {
  const [, name, rest] = /^npm run (?:--silent )?([\w:-]+)(.*)/.exec(line) ?? [];
  if (!name) return [];
  const manifest = [join(dirname(page), "package.json"), "package.json"].find((path) => existsSync(path));
  const script = JSON.parse(readFileSync(manifest, "utf8")).scripts[name];
  if (!script) return [`${manifest} has no script ${name}`];
  const entry = script.match(/\S+\.ts\b/g)?.at(-1);
  const [, own = ""] = rest.split(/ -- /);
  return flagsIn(entry ? own : "")
    .filter((flag) => !new RegExp(`"${flag}\\b|\\b${flag.slice(2)}"?: \\{ type`).test(readFileSync(entry, "utf8")))
    .map((flag) => `${entry} has no option ${flag}`);
}

function helmProblems(line: string): string[] {
  return [...line.matchAll(/--set(?:-\w+)? ([\w.]+)=/g)]
    .filter(([, path]) => path.split(".").reduce((values, key) => values?.[key], chartDefaults) === undefined)
    .map(([, path]) => `the chart has no value ${path}`);
}

const problemsOf = (line: string, page = "README.md") => [
  ...trialrunProblems(line),
  ...npmProblems(line, page),
  ...helmProblems(line),
];

test("every command line names commands, scripts, options and Helm values that exist", () => {
  expect(pages.flatMap(commandsIn).filter(({ text }) => text.startsWith("trialrun ")).length).toBeGreaterThan(0);
  expect(pages.flatMap((page) => problemsIn(commandsIn(page), (line) => problemsOf(line, page.path)))).toEqual([]);
});

test.each([
  ["trialrun rnu", "trialrun has no command rnu"],
  ["trialrun graph callers total [--base REF]", "callers has no option --base"],
  ["trialrun rules --force", "rules has no option --force"],
  ["npm run dmeo", "package.json has no script dmeo"],
  ["npm run generate -- --chek", "scripts/generate.ts has no option --chek"],
  ["helm install --set github.token=a", "the chart has no value github.token"],
])("%s is refused", (line, problem) => {
  expect(problemsOf(line)).toEqual([problem]);
});
