import { existsSync } from "node:fs";
import { mkdtemp, realpath, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { Command, InvalidArgumentError } from "commander";
import { messageOf } from "../../lib/text.ts";
import { Random } from "../../runner/explorers/random.ts";
import { Library } from "../../runner/graph/library.ts";
import { link } from "../../runner/graph/link/link.ts";
import { Checkout } from "../../runner/project/checkout.ts";
import { callersIn, compare, listFaults, rate, summarise } from "./comparison.ts";
import { Compiler } from "./compiler.ts";

interface Options {
  tsconfig: string;
  size: number;
  seed: string;
  misses?: boolean;
}

const target = 0.9;

const program = new Command("npm run bench:graph --")
  .description(
    "Compares the graph's callers of a random sample of functions with the TypeScript compiler's references.",
  )
  .argument("<dir>", "a git repository, with its dependencies installed")
  .option("--tsconfig <path>", "within the repository; it says which files count", "tsconfig.json")
  .option("--size <count>", "how many functions", parseCount, 500)
  .option("--seed <text>", "another seed gives another sample", "1")
  .option("--misses", "lists each place on which the two differ")
  .parse();

await measure(program.args[0] ?? ".", program.opts<Options>()).catch((error) =>
  program.error(messageOf(error), { exitCode: 2 }),
);

function parseCount(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("Give a whole number above 0.");
  return Number(text);
}

async function measure(dir: string, { tsconfig, size, seed, misses }: Options): Promise<void> {
  const { graph, commit, paths } = await buildGraph(dir);
  const root = await realpath(dir);
  const configs = [...paths.keys()].filter((path) => /(^|\/)tsconfig[^/]*\.json$/.test(path)).slice(0, 10);
  const advice = configs.length > 0 ? ` Give --tsconfig one of ${configs.join(", ")}.` : "";
  if (!existsSync(resolve(root, tsconfig))) throw new Error(`${dir} has no ${tsconfig}.${advice}`);
  const compiler = new Compiler(root, resolve(root, tsconfig), (path) => paths.has(path));
  const functions = compiler.functions();
  if (functions.length === 0) throw new Error(`${tsconfig} takes in no function.${advice}`);

  const sample = new Random(seed).shuffled(functions).slice(0, size);
  const answers = sample.map((subject) => ({
    subject,
    expected: compiler.ask(subject),
    found: callersIn(graph, subject, (file) => compiler.files.has(file)),
  }));
  const all = answers.map(({ subject, expected, found }) => compare(subject, expected.callers, found));
  const raw = answers.map(({ subject, expected, found }) => compare(subject, expected.references, found));

  if (misses) console.log(`${listFaults(all).join("\n")}\n`);
  console.log(`Commit ${commit}: ${answers.length} of ${functions.length} functions in ${compiler.files.size} files`);
  console.log(summarise("Against the compiler's callers", all));
  console.log(summarise("Against its references, uncorrected", raw));
  process.exitCode = rate(all, "extra").pooled >= target && rate(all, "missed").pooled >= target ? 0 : 1;
}

async function buildGraph(dir: string) {
  const scratch = await mkdtemp(join(tmpdir(), "trialrun-graph-"));
  try {
    const checkout = await Checkout.open(dir, scratch, new AbortController().signal);
    const source = await checkout.head(undefined, []);
    const graph = link(await new Library().open(source), []);
    return { graph, commit: source.commit.sha.slice(0, 10), paths: await source.blobIds() };
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}
