import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { Language, Parser } from "web-tree-sitter";
import { grouped } from "../../lib/text.ts";
import { dialectOf } from "../../runner/graph/read/dialects.ts";
import { type Grammar, grammarFile } from "../../runner/graph/read/parser.ts";
import { type Benchmark, type Figure, inTurns, timed } from "./figure.ts";
import { committedIn, countLines, installedPackages, makeRepository, type Texts } from "./graph-corpus.ts";
import { askCallers, type Cost } from "./graph-cost.ts";

const wantedLines = 1_000_000;
const allowedMiB = 1e9 / 2 ** 20;
const maxSkippedShare = 0.05;
/** A line that is a whole call, inside of something. */
const callLine = /^[ \t]+[\w.]+\([^()\n]*\);\n/m;

/** GRAPH_REPOSITORY names a git repository to take in place of the installed packages. */
export const graph: Benchmark = async ({ scratch, rounds, say }) => {
  const named = process.env.GRAPH_REPOSITORY;
  const texts = named ? await committedIn(named) : await installedPackages(wantedLines);
  const code = new Map([...texts].filter(([path]) => dialectOf(path)));
  const edited = middlingFile(code);
  const tenth = new Set([edited, ...[...code.keys()].filter((_, index) => index % 10 === 9)]);
  const [whole, part] = [join(scratch, "whole"), join(scratch, "part")];
  await makeRepository(whole, texts);
  await makeRepository(part, new Map([...texts].filter(([path]) => tenth.has(path) || !code.has(path))));
  const lines = countLines(...code.values());
  say(`${grouped(code.size)} files with ${grouped(lines)} lines, of which ${edited} is changed`);

  async function ask(what: string, dir: string, round: number) {
    const cost = await askCallers(edited, dir, `${dir}-cache-${round}`);
    say(`${what}: ${seconds(cost.ms)}, ${seconds(cost.cpuMs)} of CPU, ${Math.round(cost.peakMiB)} MiB`);
    return cost;
  }
  async function askAfter(what: string, replacement: string, round: number) {
    const text = code.get(edited) as string;
    await writeFile(join(whole, edited), text.replace(callLine, replacement));
    return ask(what, whole, round).finally(() => writeFile(join(whole, edited), text));
  }
  let read = code;
  const costs = await inTurns<"cold" | "bare" | "moved" | "changed" | "small", Cost>(rounds, {
    async cold(round) {
      const cost = await ask("cold", whole, round);
      const skipped = new Set(cost.skipped);
      read = new Map([...code].filter(([path]) => !skipped.has(path)));
      const summary = `the graph skipped ${skipped.size} files with ${grouped(lines - countLines(...read.values()))} lines`;
      const shareRead = Math.min(read.size / code.size, countLines(...read.values()) / lines);
      if (shareRead < 1 - maxSkippedShare) throw new Error(`Nothing can be compared: ${summary}.`);
      say(summary);
      return cost;
    },
    async bare() {
      const cost = await parseBare(read);
      say(`bare parsing: ${seconds(cost.ms)}, ${seconds(cost.cpuMs)} of CPU`);
      return cost;
    },
    moved: (round) => askAfter("an empty line more", "\n$&", round),
    changed: (round) => askAfter("a call more", "$&$&", round),
    small: (round) => ask("a tenth of the files", part, round),
  });

  const times = (name: keyof typeof costs) => costs[name].map(({ ms }) => ms);
  const peaks = (name: keyof typeof costs) => costs[name].map(({ peakMiB }) => peakMiB);
  const size = `${grouped(lines)} lines`;
  const afterChange = { against: "cold", floor: times("cold"), unit: "ms", target: 0.05 } as const;
  const tenfold = { against: "a tenth of the files", target: 10 };
  return [
    {
      what: `Graph of ${size}, cold, on two threads`,
      against: "bare tree-sitter, on one",
      ours: times("cold"),
      floor: times("bare"),
      unit: "ms",
      target: 2,
    },
    {
      what: "Its memory, over all processes",
      against: "1 GB",
      ours: peaks("cold"),
      floor: [allowedMiB],
      unit: "MiB",
      target: 1,
    },
    { what: "Graph after a change of one file that only moves code", ours: times("moved"), ...afterChange },
    { what: "Graph after a change of one file that adds a call", ours: times("changed"), ...afterChange },
    { what: "Graph at ten times the files", ours: times("cold"), floor: times("small"), unit: "ms", ...tenfold },
    { what: "Its memory at ten times the files", ours: peaks("cold"), floor: peaks("small"), unit: "MiB", ...tenfold },
  ] satisfies Figure[];
};

const seconds = (ms: number) => `${(ms / 1000).toFixed(1)} s`;

/** Of those with a call to repeat, the one of median size. */
function middlingFile(code: Texts): string {
  const files = [...code].filter(([, text]) => callLine.test(text)).sort(([, a], [, b]) => a.length - b.length);
  const [path] = files[files.length >> 1] ?? [];
  if (!path) throw new Error("No file has a line that is one call with a semicolon, which the benchmark would repeat.");
  return path;
}

/** With the texts in memory and the grammars loaded. No node of a tree is looked at. */
async function parseBare(code: Texts): Promise<Cost> {
  await Parser.init();
  const grammarOf = (path: string) => dialectOf(path)?.grammar as Grammar;
  const parsers = new Map<Grammar, Parser>();
  for (const grammar of new Set([...code.keys()].map(grammarOf))) {
    parsers.set(grammar, new Parser().setLanguage(await Language.load(grammarFile(grammar))));
  }
  const before = process.cpuUsage();
  const ms = await timed(async () => {
    for (const [path, text] of code) parsers.get(grammarOf(path))?.parse(text)?.delete();
  });
  const { user, system } = process.cpuUsage(before);
  return { ms, cpuMs: (user + system) / 1000, peakMiB: process.memoryUsage.rss() / 2 ** 20 };
}
