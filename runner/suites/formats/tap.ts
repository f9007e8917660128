import { type FailedTest, type Format, indentOf, maxReportLines, withinApp } from "./format.ts";

const maxDepth = 20;

/** node:test, node-tap and tape. */
export const tap: Format = {
  read(lines) {
    const failed: FailedTest[] = [];
    /** The subtests that are open, each with the number of failures before it. */
    let open: { name: string; indent: number; failuresBefore: number }[] = [];
    let comments: string[] = [];
    let lastComment: string | undefined;
    for (const [index, line] of lines.entries()) {
      const [text, indent] = [line.trim(), indentOf(line)];
      if (text.startsWith("# Subtest: ")) {
        open = open.filter((subtest) => subtest.indent < indent).slice(0, maxDepth);
        open.push({ name: withinApp(text.slice("# Subtest: ".length)), indent, failuresBefore: failed.length });
      } else if (text.startsWith("# ")) {
        lastComment = text.slice(2);
        if (comments.length < maxReportLines) comments.push(lastComment);
      }
      const [, not, dash, description = ""] = /^(not )?ok \d+ (- )?(.*)$/.exec(text) ?? [];
      if (!description) continue;
      const printed = comments;
      comments = [];
      const own = open.find((subtest) => subtest.indent === indent);
      open = open.filter((subtest) => subtest.indent < indent);
      const failsByItself = !own || own.failuresBefore === failed.length;
      if (!not || !failsByItself || /(?<!\\)# (todo|skip)/i.test(description)) continue;

      const details = detailsAt(lines, index + 1);
      if (field(details, "failureType") === "cancelledByParent") continue;
      // tape names a test in a comment, and its results are assertions.
      const title = (dash ? undefined : lastComment) ?? withinApp(description.replace(/ # time=.*/, ""));
      const file = field(details, "location")?.replace(/:\d+:\d+$/, "");
      const isProcess = field(details, "exitCode") !== undefined;
      const report = isProcess ? [...printed, ...details] : details;
      failed.push({
        name: [...open.map(({ name }) => name), title].join(" › "),
        title: isProcess ? undefined : title,
        file: file && withinApp(file),
        report,
        stack: report.map((row) => row.replace(/^ *(at )?/, "at ")),
        message: isProcess ? undefined : (field(details, "error") ?? comparisonIn(details, description)),
      });
    }
    return failed;
  },
  select: selectNodeFile,
};

/** Only where the command names no files of its own, since Node would run those as well. */
export function selectNodeFile({ file }: FailedTest, command: string): string[] | undefined {
  const words = command.split(/\s+/);
  const isBare = words.includes("--test") && words.slice(words.indexOf("--test")).every((word) => word.startsWith("-"));
  return isBare && file ? [file] : undefined;
}

/** The YAML block under a result. It is read as lines, since tape's is often no valid YAML. */
function detailsAt(lines: string[], start: number): string[] {
  if (lines[start]?.trim() !== "---") return [];
  const block = lines.slice(start + 1, start + maxReportLines);
  const end = block.findIndex((line) => line.trim() === "...");
  return end < 0 ? block : block.slice(0, end);
}

/** Of a value in several lines, the first few. */
function field(details: string[], key: string): string | undefined {
  const index = details.findIndex((line) => line.trimStart().startsWith(`${key}:`));
  const line = details[index];
  if (line === undefined) return undefined;
  const value = line.slice(line.indexOf(":") + 1).trim();
  if (!/^[|>]-?$/.test(value)) return value.replace(/^(['"])(.*)\1$/, "$2");
  const rest = details.slice(index + 1, index + 9);
  const end = rest.findIndex((next) => next.trim() !== "" && indentOf(next) <= indentOf(line));
  return rest.slice(0, end < 0 ? undefined : end).join(" ");
}

function comparisonIn(details: string[], assertion: string): string {
  const [expected, actual] = [field(details, "expected"), field(details, "actual")];
  return expected && actual ? `${assertion}: expected ${expected}, got ${actual}` : assertion;
}
