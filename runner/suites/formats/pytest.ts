import { type Format, linesAfter, sections } from "./format.ts";

export const pytest: Format = {
  read(lines) {
    const reports = new Map(
      sections(lines, /^_+ (?:ERROR (?:collecting|at \w+ of) )?([^_ ].*?) _+$/, /^(={3}|-+ Captured )/).map(
        ({ heading, body }) => [heading[1], body],
      ),
    );
    return linesAfter(lines, /^=+ short test summary info =+$/).flatMap((line) => {
      // A parameter may hold the dash that the message follows.
      const [, file, path = "", parameters = ""] =
        /^(?:FAILED|ERROR) ([^\s:]+)(?:::([^\s[]+)(\[.*?\])?)?(?: - .*)?$/.exec(line) ?? [];
      if (!file) return [];
      const name = path.replaceAll("::", ".") + parameters || file;
      const report = reports.get(name) ?? [];
      const message = report.find((row) => row.startsWith("E  "))?.slice(1) ?? line.split(" - ").at(-1);
      return [{ name, title: path.split("::").at(-1) || undefined, file, report, stack: asTraceback(report), message }];
    });
  },
  select: ({ title }, command) => (title && /\bpy\.?test\b/.test(command) ? ["-k", title] : undefined),
};

const asTraceback = (report: string[]) => [
  "Traceback (most recent call last):",
  ...report.map((line) => line.replace(/^(\S+\.py):(\d+):( .*)?$/, 'File "$1", line $2')),
];
