import { shorten } from "../../../lib/text.ts";
import { type Graph, isSurface } from "../../graph/graph.ts";
import type { Source } from "../../project/source.ts";
import { kindOf } from "../../reach/change/file-kind.ts";
import type { FileDiff } from "./briefing.ts";

const code = /\.([cm]?[jt]sx?|vue|svelte|astro|py|go|rb|php|java|kt|rs|cs|exs?|sh|sql|html?|ejs)$|(^|\/)bin\/[^./]+$/;
const aside = /(^|\/)(examples?|fixtures?|scripts|dist|build|generated|migrations)\/|\.(d|config)\.\w+$/;

/** A project's code for a review of all of it, the most relevant file first. */
export async function readWhole(source: Source, graph?: Graph): Promise<FileDiff[]> {
  return [...(await source.texts())]
    .filter(([path, text]) => code.test(path) && kindOf(path) !== "inert" && text.trim() !== "")
    .map(([path, text]) => ({ path, text, relevance: relevanceOf(path, graph) }))
    .sort((a, b) => b.relevance - a.relevance)
    .map(({ path, text }) => ({
      path,
      isInert: false,
      lines: text
        .trimEnd()
        .split("\n")
        .map((line, index) => `${index + 1}\t${shorten(line, 300)}`),
    }));
}

/** Where the outside world comes in counts most, and then what other files rely on. */
function relevanceOf(path: string, graph: Graph | undefined): number {
  const nodes = graph?.files.get(path) ?? [];
  const users = new Set(nodes.flatMap(({ incoming }) => incoming.map(({ from }) => from.file)));
  users.delete(path);
  const score = 1 + 3 * Math.log2(1 + nodes.filter(isSurface).length) + Math.log2(1 + users.size);
  return aside.test(path) ? score / 100 : score;
}
