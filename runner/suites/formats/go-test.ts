import { type FailedTest, type Format, maxReportLines, sections } from "./format.ts";

const packageResult = /^FAIL\t(\S+)(?:\t| \[(\w+) failed\])/;
const headings = new RegExp(`${packageResult.source}|^ *--- FAIL: (\\S+) \\(`);

export const goTest: Format = {
  read(lines) {
    const failed: FailedTest[] = [];
    // A package is named after its tests.
    let waiting: { name: string; report: string[] }[] = [];
    for (const { heading, index, body } of sections(lines, headings, /^(FAIL$|ok {2}\t|\? | *(---|===) )/)) {
      const [, owner, phase, name] = heading;
      if (name) {
        // A test fails with each of its subtests, which follow it.
        if (name.startsWith(`${waiting.at(-1)?.name}/`)) waiting.pop();
        waiting.push({ name, report: body });
      } else if (owner) {
        for (const test of waiting) failed.push({ ...test, title: test.name.split("/")[0], file: owner });
        const before = lines.slice(Math.max(0, index - maxReportLines), index);
        if (waiting.length === 0) failed.push({ name: owner, report: phase ? before.filter(isComplaint) : before });
        waiting = [];
      }
    }
    return failed;
  },
  select: ({ title }, command) => (title && /\bgo test\b/.test(command) ? ["-run", `^${title}$`] : undefined),
};

const isComplaint = (line: string) => /^\S+\.go:\d+:\d+: /.test(line);
