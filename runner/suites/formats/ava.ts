import { type FailedTest, type Format, linesAfter, maxReportLines, sections } from "./format.ts";

const maxNames = 1000;
const excerpt = /^ *(\d+:|\S+:\d+$)/;

export const ava: Format = {
  read: (lines) => [...failedTests(lines), ...brokenFiles(lines)],
  select: ({ title }, command) => (title && /\bava\b/.test(command) ? ["--match", title] : undefined),
};

/** A result line runs on into the error's message. The details below the rule have the name alone, as a heading. */
function failedTests(lines: string[]): FailedTest[] {
  const results = lines.flatMap((line) => /^ {2}[✘✖] (?:\[fail\]: )?(.+)$/.exec(line)?.[1] ?? []).slice(0, maxNames);
  const details = results.length > 0 ? linesAfter(lines, /^ {2}─$/) : [];
  const headings: { index: number; text: string }[] = [];
  for (const [index, line] of details.entries()) {
    const text = line.slice(2);
    const isSetApart = text !== "" && details[index - 1] === "" && (index === 1 || details[index - 2] === "");
    if (isSetApart && headings.length < maxNames && results.some((result) => `${result} `.startsWith(`${text} `))) {
      headings.push({ index, text });
    }
  }
  return headings.map(({ index, text }, position) => {
    const end = Math.min(headings[position + 1]?.index ?? Infinity, index + maxReportLines);
    const report = details.slice(index + 1, end).filter((line) => !excerpt.test(line));
    // The file's name leads only when several files run, so it cannot be part of a name that replays must match.
    const title = text.split(" › ").at(-1) ?? text;
    return { name: title, title, report };
  });
}

const brokenFiles = (lines: string[]): FailedTest[] =>
  sections(lines, /^ {2}(?:Uncaught exception|Unhandled rejection) in (.+)$/, /^ {2}[✘✖✔─]/).map(
    ({ heading: [, file = ""], body }) => ({ name: file, file, report: body }),
  );
