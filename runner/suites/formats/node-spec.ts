import { type Format, linesAfter, sections, withinApp } from "./format.ts";
import { selectNodeFile } from "./tap.ts";

/** node:test's spec reporter, which lists the failures again at the end. */
export const nodeSpec: Format = {
  read(lines) {
    const list = linesAfter(lines, /^✖ failing tests:$/);
    return sections(list, /^✖ (.+?)(?: \([\d.]+ms\))?( # .*)?$/, /^(test at |⚠ )/).flatMap(
      ({ heading, index, body }) => {
        const [, text = "", directive] = heading;
        if (directive) return [];
        const name = withinApp(text);
        const file = /^test at (.+):\d+:\d+$/.exec(list[index - 1] ?? "")?.[1];
        const isProcess = body[0]?.trim() === "'test failed'";
        return [{ name, title: isProcess ? undefined : name, file: file && withinApp(file), report: body }];
      },
    );
  },
  select: selectNodeFile,
};
