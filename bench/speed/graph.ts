import { rm, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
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
  const edited = typicalFiles(code);
  const subject = edited[0] as string;
  const tenth = new Set([subject, ...[...code.keys()].filter((_, index) => index % 10 === 9)]);
  const [whole, part] = [join(scratch, "whole"), join(scratch, "part")];
  await makeRepository(whole, texts);
  await makeRepository(part, new Map([...texts].filter(([path]) => tenth.has(path) || !code.has(path))));
  const lines = countLines(...code.values());
  say(`${grouped(code.size)} files with ${grouped(lines)} lines`);

  async function ask(what: string, dir: string, round: number) {
    const cost = await askCallers(subject, dir, `${dir}-cache-${round}`);
    say(`${what}: ${seconds(cost.ms)}, ${seconds(cost.cpuMs)} of CPU, ${Math.round(cost.peakMiB)} MiB`);
    return cost;
  }
  async function askAfterEdit(path: string, round: number) {
    const text = code.get(path) as string;
    await writeFile(join(whole, path), text.replace(callLine, "$&$&"));
    return ask(`a call more in ${path}`, whole, round).finally(() => writeFile(join(whole, path), text));
  }
  async function askAfterAddition(round: number) {
    const copy = join(whole, dirname(subject), `copy-of-${basename(subject)}`);
    await writeFile(copy, code.get(subject) as string);
    return ask("a file more", whole, round).finally(() => rm(copy));
  }
  let read = code;
  const costs = await inTurns<"cold" | "bare" | "edited" | "added" | "small", Cost>(rounds, {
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
    async edited(round) {
      const all: Cost[] = [];
      for (const path of edited) all.push(await askAfterEdit(path, round));
      return all.sort((a, b) => a.ms - b.ms)[all.length >> 1] as Cost;
    },
    added: askAfterAddition,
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
    { what: "Graph after an edit of one file", ours: times("edited"), ...afterChange },
    { what: "Graph after a new file, the worst kind of change", ours: times("added"), ...afterChange },
    { what: "Graph at ten times the files", ours: times("cold"), floor: times("small"), unit: "ms", ...tenfold },
    { what: "Its memory at ten times the files", ours: peaks("cold"), floor: peaks("small"), unit: "MiB", ...tenfold },
  ] satisfies Figure[];
};

const seconds = (ms: number) => `${(ms / 1000).toFixed(1)} s`;

/** Of those with a call to repeat, the ones at the quartiles of size. */
function typicalFiles(code: Texts): string[] {
  const files = [...code].filter(([, text]) => callLine.test(text)).sort(([, a], [, b]) => a.length - b.length);
  if (files.length === 0) throw new Error("No file has a line that is one call with a semicolon, to be repeated.");
  return [0.25, 0.5, 0.75].map((share) => files[Math.floor(share * files.length)]?.[0] as string);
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
