import { oneLine, printable, shorten } from "../../lib/text.ts";

export type Style = "bold" | "dim" | "green" | "red" | "yellow";
export type Paint = (style: Style, text: string) => string;

/** Turns a path of the report into one that the reader can open. */
export type PathOf = (path: string) => string;

export const maxListed = 10;

export const section = (paint: Paint, title: string, lines: string[]): string[] =>
  lines.length > 0 ? [paint("bold", title), ...lines.map((line) => `  ${line}`)] : [];

export const brief = (text: string, limit = 200): string => shorten(oneLine(text), limit);

export const moreLine = (count: number): string[] => (count > 0 ? [`and ${count} more in the report`] : []);

export const listed = (texts: string[]): string[] => [
  ...texts.slice(0, maxListed).map((text) => `- ${brief(text, 600)}`),
  ...moreLine(texts.length - maxListed),
];

export const textLines = (text: string | undefined) => (text ? printable(text).trimEnd().split("\n") : []);

/** The bar keeps the branch's text from the start of a line, where it could pass for ours. */
export const barred = (lines: string[]) => lines.map((line) => `│ ${line}`);

export const quoted = (text: string | undefined) => {
  const lines = textLines(text);
  return lines.length > 1 ? barred(lines) : lines;
};

export const field = (paint: Paint, label: string, lines: string[]) =>
  lines.map((line, index) => `  ${paint("dim", (index === 0 ? label : "").padEnd(12))}${line}`);
