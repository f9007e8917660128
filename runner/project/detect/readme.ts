import type { Folder } from "./folder.ts";

const maxLines = 3000;
const maxLineLength = 300;

export interface Readme {
  path: string;
  lines: string[];
  /** What could be typed at a prompt: lines of code blocks and code spans. */
  commands: { text: string; line: number }[];
  blocks: { text: string; line: number }[];
}

export function readmeOf(folder: Folder): Readme {
  const path = folder.paths.find((name) => /^readme(\.(md|markdown|rst|txt))?$/i.test(name)) ?? "README.md";
  const lines = folder
    .text(path)
    .split("\n", maxLines)
    .map((line) => line.slice(0, maxLineLength));
  const readme: Readme = { path, lines, commands: [], blocks: [] };
  let block: Readme["blocks"][number] | undefined;
  for (const [line, text] of lines.entries()) {
    if (/^\s*(```|~~~)[^`]*$/.test(text)) {
      if (block) readme.blocks.push(block);
      block = block ? undefined : { text: "", line };
      continue;
    }
    if (block) block.text += `${text}\n`;
    const isCode = block !== undefined || /^( {4}|\t|\s*\$ )/.test(text);
    const pieces = isCode ? [text] : [...text.matchAll(/`([^`]+)`/g)].map(([, span = ""]) => span);
    readme.commands.push(...pieces.map((piece) => ({ text: withoutPrompt(piece), line })));
  }
  return readme;
}

const withoutPrompt = (text: string) =>
  text
    .trim()
    .replace(/^(\(\w+\) )?[$>%] +/, "")
    .replace(/ #.*/, "")
    .trim();

/** The first group of `pattern`, for each command that has it. */
export const readmeMatches = ({ commands }: Readme, pattern: RegExp): string[] => [
  ...new Set(commands.flatMap(({ text }) => pattern.exec(text)?.[1] ?? [])),
];
