export interface FailedTest {
  /** With the groups around it, as the runner prints it. */
  name: string;
  /** What the test's source calls it. Absent for what is no single test, such as a file that does not load. */
  title?: string;
  /** Where the runner says. */
  file?: string;
  /** What the runner printed about it. */
  report: string[];
  /** The report's frames in a shape that stack traces have, where the runner has a shape of its own. */
  stack?: string[];
  message?: string;
}

/** One test runner's way to print failures. */
export interface Format {
  read(lines: string[]): FailedTest[];
  /** Arguments that make `command` run little more than this test. Nothing when it is not this runner's command. */
  select?(test: FailedTest, command: string): string[] | undefined;
}

export interface Section {
  heading: RegExpExecArray;
  /** Of the heading, among the lines. */
  index: number;
  body: string[];
}

export const maxReportLines = 200;

/** Each line that matches `heading`, with what follows it up to the next one or to a line that matches `end`. */
export function sections(lines: string[], heading: RegExp, end?: RegExp): Section[] {
  const found: Section[] = [];
  let body: string[] | undefined;
  for (const [index, line] of lines.entries()) {
    const match = heading.exec(line);
    if (match) {
      body = [];
      found.push({ heading: match, index, body });
    } else if (end?.test(line)) body = undefined;
    else if (body && body.length < maxReportLines) body.push(line);
  }
  return found;
}

/** Empty when no line matches. */
export function linesAfter(lines: string[], marker: RegExp): string[] {
  const index = lines.findIndex((line) => marker.test(line));
  return index < 0 ? [] : lines.slice(index + 1);
}

export const indentOf = (line: string): number => line.length - line.trimStart().length;

/** The sides of a run without isolation have different folders, and their tests must have the same names. */
export const withinApp = (path: string): string => path.replace(/^(file:\/\/)?\/(.*?\/)??app\//, "");
