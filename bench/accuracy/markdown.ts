import { oneLine } from "../../lib/text.ts";
import { idOf } from "./corpus.ts";
import type { Result } from "./result.ts";

export function align(header: string[], rows: string[][]): string {
  const widths = header.map((title, column) => Math.max(title.length, ...rows.map((row) => row[column]?.length ?? 0)));
  const line = (row: string[]) => `| ${widths.map((width, column) => row[column]?.padEnd(width)).join(" | ")} |`;
  return [header, widths.map((width) => "-".repeat(width)), ...rows].map(line).join("\n");
}

/** What a change does stands above what was reported, so that a catch for the wrong reason shows. */
export function list(title: string, results: Result[], reported: (result: Result) => string[]): string {
  if (results.length === 0) return "";
  const lines = results.flatMap((result) => [
    `- ${idOf(result.change)} (${result.change.kind}): ${result.change.does}`,
    ...reported(result).map((text) => `  - ${oneLine(text)}`),
  ]);
  return [`${title}:`, ...lines].join("\n");
}
