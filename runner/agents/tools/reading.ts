import { posix } from "node:path";
import picomatch from "picomatch";
import { z } from "zod";
import { prefixOf } from "../../../lib/paths.ts";
import { suggest } from "../../../lib/suggest.ts";
import { shorten } from "../../../lib/text.ts";
import { withinMs } from "../../../lib/time-limit.ts";
import type { Source, Sources } from "../../project/source.ts";
import { textAt } from "../../project/texts.ts";
import { quoted } from "../model/quoted.ts";
import { Misuse, type Tool, tool } from "../model/tool.ts";

// These read git's objects, never a disk, so no path leads out of the project.

const linesPerRead = 200;
const maxMatches = 40;
const maxLength = 12_000;
const searchMs = 2000;

export type AskGraph = (question: "callers" | "callees" | "outline", subject: string) => string;

export function readingTools(sources: Sources, askGraph?: AskGraph): Tool[] {
  return [readTool(sources), searchTool(sources.head), ...(askGraph ? [graphTool(askGraph)] : [])];
}

const numbered = (lines: string[], first: number): string =>
  lines.map((line, index) => `${first + index}: ${shorten(line, 300)}`).join("\n");

/** A model may call the project's root "/". */
const folderOf = (path: string) => prefixOf(path).replace(/^\/$/, "");

function readTool(sources: Sources): Tool {
  const schema = z.strictObject({
    path: z.string().describe("A file or a folder, relative to the project"),
    line: z.int().min(1).optional().describe("The first line to show"),
    base: z.boolean().optional().describe("Shows it as it was before the change"),
  });
  return tool("read", `Shows ${linesPerRead} lines of a file, or lists a folder.`, schema, async (input) => {
    const { line = 1, base } = input;
    const [source, path] = [base ? sources.base : sources.head, posix.normalize(input.path)];
    const lines = (await textAt(source, path))?.split("\n");
    if (lines) {
      const shown = numbered(lines.slice(line - 1, line - 1 + linesPerRead), line);
      return `${quoted("file", shown, maxLength)}\nIt has ${lines.length} lines.`;
    }
    const paths = [...(await source.blobIds()).keys()];
    const folder = folderOf(path);
    const entries = paths
      .filter((one) => one.startsWith(folder))
      .map((one) => one.slice(folder.length).replace(/\/.*/s, "/"));
    if (entries.length > 0) return quoted("folder", [...new Set(entries)].join("\n"), 4000);
    const near = suggest(path, paths);
    return `The project has no such text file or folder.${near ? `\n${quoted("a similar path", near, 300)}` : ""}`;
  });
}

function searchTool(source: Source): Tool {
  const schema = z.strictObject({
    regex: z.string().min(1).describe("Case does not count"),
    glob: z.string().min(1).optional().describe("Only this folder or these files, such as src/**/*.ts"),
  });
  return tool("search", "Finds lines in the project's source.", schema, async ({ regex, glob }) => {
    const texts = await source.texts();
    const find = () => {
      const pattern = new RegExp(regex, "i");
      const matchesGlob = picomatch(glob ?? "**", { dot: true, basename: !glob?.includes("/") });
      const isWanted = (path: string) => matchesGlob(path) || path.startsWith(folderOf(glob ?? "."));
      return [...texts]
        .filter(([path]) => isWanted(path))
        .flatMap(([path, text]) =>
          text
            .split("\n")
            .flatMap((line, index) => (pattern.test(line) ? `${path}:${index + 1}: ${shorten(line.trim(), 200)}` : [])),
        );
    };
    try {
      const found = withinMs(searchMs, find);
      return `${quoted("matches", found.slice(0, maxMatches).join("\n"), maxLength)}\n${found.length} in all, in the ${texts.size} text files nearest the root.`;
    } catch {
      throw new Misuse("That is no regular expression, or one that takes too long.");
    }
  });
}

function graphTool(ask: AskGraph): Tool {
  const schema = z.strictObject({
    question: z.enum(["callers", "callees", "outline"]),
    subject: z
      .string()
      .min(1)
      .describe("A function, Class.method, file:line or GET /route. For outline, a file or a folder"),
  });
  return tool("graph", "Asks the code graph, which also follows HTTP calls between services.", schema, (input) =>
    quoted("answer", ask(input.question, input.subject), 6000),
  );
}
