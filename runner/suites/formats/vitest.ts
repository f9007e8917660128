import { type FailedTest, type Format, linesAfter, sections } from "./format.ts";

export const vitest: Format = {
  read(lines) {
    const list = linesAfter(lines, /^⎯+ Failed (Suites|Tests) \d+ ⎯/);
    let report: string[] = [];
    // Tests with one and the same error are listed above it together.
    return sections(list, /^ FAIL +(?:\|[^|]+\| +)?(\S.*)$/, /^⎯/)
      .toReversed()
      .map(({ heading: [, text = ""], body }): FailedTest => {
        if (body.length > 0) report = body;
        const [path = "", ...names] = text.split(" > ");
        const file = path.replace(/ \[ .* \]$/, "");
        const stack = report.map((line) => line.replace(/^ ❯ (?:\S+ )?(\S+)$/, "at $1"));
        return { name: names.join(" › ") || file, title: names.at(-1), file, report, stack };
      })
      .toReversed();
  },
  select: ({ file }, command) => (file && /\bvitest\b/.test(command) ? [file] : undefined),
};
