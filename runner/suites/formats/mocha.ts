import { type Format, indentOf, linesAfter, sections } from "./format.ts";

const hook = /^"(before|after) (all|each)" hook|^Uncaught error outside test suite/;

export const mocha: Format = {
  read: (lines) =>
    sections(linesAfter(lines, /^ {2}\d+ failing$/), /^ {2}\d+\) (.*)$/, /^(-{5}|={5}|npm )/).map(
      ({ heading, body }) => {
        // Each group is on a line of its own, further in than the last. The test's line ends in a colon.
        const names = [heading[1] ?? ""];
        for (const line of body) {
          if (line.trim() === "" || indentOf(line) !== 5 + 2 * names.length) break;
          names.push(line.trim());
        }
        const title = names.pop()?.replace(/:$/, "") ?? "";
        return {
          name: [...names, title].join(" › "),
          title: hook.test(title) ? undefined : title,
          report: body.slice(names.length),
        };
      },
    ),
  select: ({ name, title }, command) =>
    title && /\b_?mocha\b/.test(command) ? ["--fgrep", name.replaceAll(" › ", " ")] : undefined,
};
