import { type Format, sections } from "./format.ts";

const fixture = /^(setUp|tearDown)(Class|Module)$/;

/** Django's runner too. */
export const unittest: Format = {
  read: (lines) =>
    sections(lines, /^(?:FAIL|ERROR): ([\w.]+) \(([\w.]+)\)/, /^(={70}|Ran \d+ tests? in .*)$/).map(
      ({ heading, body }) => {
        const [, title = "", owner = ""] = heading;
        const report = body.filter((line) => !/^-{70}$/.test(line));
        const lastFrame = report.findLastIndex((line) => line.startsWith('  File "'));
        const message = report.slice(lastFrame + 1).find((line) => /^\S/.test(line));
        if (owner.startsWith("unittest.loader.")) return { name: title, report, message };
        // Before Python 3.11, the brackets hold only the class.
        const name = owner.endsWith(`.${title}`) ? owner : `${owner}.${title}`;
        return { name, title: fixture.test(title) ? undefined : title, report, message };
      },
    ),
  select: ({ title }, command) => (title && /\bunittest\b|manage\.py test\b/.test(command) ? ["-k", title] : undefined),
};
