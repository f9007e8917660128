import { posix } from "node:path";
import { shellWord } from "../../../lib/shell.ts";
import { type Detection, type Guess, inTurn, present, type Start } from "./detection.ts";
import type { Folder } from "./folder.ts";
import { type Readme, readmeOf } from "./readme.ts";

const launcher = /^(npx( -y)?|bunx|uvx|(uv|poetry|pipx) run|python3?( -m)?|node|go run) +/;
const servingWord = /^(serve|server|runserver|start|web|ui|listen|http|preview)$/;
const portOption = /^(--?(port|listen|addr(ess)?|bind|http)|-p)(=|$)/;
const localAddress = /\b(localhost|127\.0\.0\.1|0\.0\.0\.0)\b/;
const notForUs = /[|;&`$\\]|\s[<>]\s|(^| )(-h|--help|help|--version|--?(ssl|tls|https|cert)\S*|-S|--daemon)( |$)|:\/\//;
const dataFile = /^\w[\w./-]*\.(json5?|ya?ml|toml|md|csv|txt|html|ini|conf|js)$/;
const maxSampleLength = 4000;

interface Example {
  program: Guess;
  words: string[];
  line: number;
}

/** How the README starts a server with one of the project's programs, and the files which that needs. */
function servedCommand(folder: Folder, programs: Detection["programs"]) {
  const readme = readmeOf(folder);
  const ranked = examplesIn(readme, programs)
    .map((example) => ({ ...example, score: scoreOf(example, readme) }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score);
  for (const { program, words } of ranked.slice(0, 20)) {
    const missing = words.filter((word) => dataFile.test(word) && !folder.has(word));
    const samples = present(missing.map((name) => sampleFile(name, folder, readme)));
    if (samples.length < missing.length) continue;
    // A folder that the reader is meant to have stands for any folder.
    const args = words.map((word) =>
      /^[.~]?\/./.test(word) && !folder.has(word) && !folder.hasFolder(word) ? "." : word,
    );
    const made = inTurn(...samples);
    const start = { value: [program.value, ...args].join(" "), from: readme.path, samples: made?.value };
    return { start, samples: made };
  }
  return undefined;
}

function examplesIn({ commands }: Readme, programs: Detection["programs"]): Example[] {
  const known = Object.entries(programs);
  return commands.flatMap(({ text, line }) => {
    if (notForUs.test(text)) return [];
    const [first = "", ...words] = text
      .replace(launcher, "")
      .replace(/\[[^\]]*\]+(\.\.\.)?/g, "")
      .replace(/<(path|dir\w*|folder|root)>/gi, ".")
      .split(" ")
      .filter(Boolean);
    const name = posix.basename(first).replace(/@[\w.]+$/, "");
    const isModule = text.startsWith("go run") && [".", "main.go"].includes(name);
    const [, program] =
      known.find(([key, { from }]) => isModule || key === name || from === posix.normalize(first)) ?? [];
    return program && !words.some((word) => /[<>{}]/.test(word)) ? [{ program, words, line }] : [];
  });
}

function scoreOf({ words, line }: Example, { lines }: Readme): number {
  const after = lines.slice(line, line + 10).join("\n");
  const signs =
    4 * Number(servingWord.test(words[0] ?? "")) +
    2 * Number(words.some((word) => portOption.test(word))) +
    2 * Number(localAddress.test(after));
  // Of equals, the plainest example is the likeliest to work.
  return signs && signs - Math.min(words.filter((word) => word.startsWith("-")).length, 9) / 10;
}

/** A command that makes the file: from the block that the README shows under its name, or from a namesake. */
function sampleFile(name: string, folder: Folder, { path, lines, blocks }: Readme): Guess | undefined {
  const makeFolder = name.includes("/") ? `mkdir -p ${shellWord(posix.dirname(name))} && ` : "";
  const shown = blocks.find(({ text, line }) => {
    const caption = lines.slice(Math.max(line - 3, 0), line + 1).join("\n");
    const fits = !name.endsWith(".json") || /^\s*[[{]/.test(text);
    return caption.includes(name) && fits && !text.includes(name) && text.length <= maxSampleLength;
  });
  if (shown) return { value: `${makeFolder}printf %s ${shellWord(shown.text)} > ${shellWord(name)}`, from: path };
  const namesake = folder.paths.find((other) => posix.basename(other) === posix.basename(name));
  return namesake
    ? { value: `${makeFolder}cp ${shellWord(`./${namesake}`)} ${shellWord(name)}`, from: namesake }
    : undefined;
}

/** For a command-line project whose code can listen: the README's example, or else a subcommand that sounds right. */
export function withServedCommand(detection: Detection, folder: Folder, sources: string[]): Detection {
  const served = servedCommand(folder, detection.programs);
  const [program] = Object.values(detection.programs);
  const subcommand = sources
    .map((path) => /(?:command\(|add_parser\(|Use: +|case |===? )["'](serve|server)\b/.exec(folder.text(path))?.[1])
    .find(Boolean);
  const isServer = /\b(server|serves?)\b/i.test(readmeOf(folder).lines.slice(0, 30).join("\n"));
  const plain = program &&
    (subcommand || isServer) && { ...program, value: `${program.value} ${subcommand ?? ""}`.trim() };
  return {
    ...detection,
    build: inTurn(detection.build, served?.samples),
    starts: [...present<Start>([served?.start, plain]), ...detection.starts],
    serverIsOptional: true,
  };
}
