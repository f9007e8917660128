import { type Format, sections } from "./format.ts";

const fileHeading = /^ ?(PASS|FAIL) +(?:\S+ +)??(\S+\.\w+)(?: \(.*\))?$/;
const noFailure = /^(Console|Validation Warning:?|Deprecation Warning:?)$/;

export const jest: Format = {
  read(lines) {
    let file: string | undefined;
    const headings = new RegExp(`${fileHeading.source}|^  ● (.+)$`);
    return sections(lines, headings, /^(Test Suites:|Summary of all failing tests)/).flatMap(({ heading, body }) => {
      const [, outcome, path, name] = heading;
      if (outcome) file = outcome === "FAIL" ? path : undefined;
      if (!file || !name || noFailure.test(name)) return [];
      if (name === "Test suite failed to run") return [{ name: file, file, report: body }];
      return [{ name, title: name.split(" › ").at(-1), file, report: body }];
    });
  },
  select: ({ file }, command) => (file && /\b(jest|(react-scripts|craco) test)\b/.test(command) ? [file] : undefined),
};
