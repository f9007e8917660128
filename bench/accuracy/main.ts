import { mkdtemp } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { Command, InvalidArgumentError, Option } from "commander";
import { messageOf } from "../../lib/text.ts";
import { modelFromEnvironment } from "../../runner/agents/model/access.ts";
import { type Change, loadCorpus } from "./corpus.ts";
import { meetsTarget, type Result } from "./result.ts";
import { progressLine, summarise } from "./summary.ts";
import { tryChange } from "./trial.ts";

interface Options {
  app?: string[];
  change?: string[];
  only?: "faulty" | "harmless";
  jobs: number;
  out?: string;
  model?: string;
}

const program = new Command("npm run bench:accuracy --")
  .description("Runs Trialrun with no config on each change of the corpus, and prints recall and false alarms.")
  .option("--app <names...>", "only these apps")
  .option("--change <names...>", "only these changes")
  .addOption(new Option("--only <label>", "only one half of the corpus").choices(["faulty", "harmless"]))
  .option("--jobs <count>", "how many changes run at once", parseCount, 1)
  .option("--model <name>", "lets this model review too, through OPENAI_BASE_URL and OPENAI_API_KEY", parseModel)
  .option("--out <dir>", "keeps each report; a change that has a verdict there is not run again")
  .parse();
const options = program.opts<Options>();

const changes = select(await loadCorpus());
const outDir = resolve(options.out ?? (await mkdtemp(join(tmpdir(), "trialrun-accuracy-"))));
console.error(`Trying ${changes.length} changes. Reports go to ${outDir}.`);

const interruption = new AbortController();
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => interruption.abort());

const results = await tryAll();
if (interruption.signal.aborted) program.error(`Interrupted. To go on, add --out ${outDir}`, { exitCode: 130 });
console.log(`\n${summarise(results, options.model)}`);
process.exitCode = meetsTarget(results) ? 0 : 1;

function parseCount(text: string): number {
  if (!/^[1-9]\d?$/.test(text)) throw new InvalidArgumentError("Give a number from 1 to 99.");
  return Number(text);
}

function parseModel(name: string): string {
  try {
    const access = modelFromEnvironment({ ...process.env, TRIALRUN_MODEL: name });
    if (access) return access.name;
  } catch (error) {
    throw new InvalidArgumentError(messageOf(error));
  }
  throw new InvalidArgumentError("Give the name that the model's server knows it by.");
}

function select(corpus: Change[]): Change[] {
  const selected = corpus.filter(
    ({ app, name, isFaulty }) =>
      (options.app?.includes(app) ?? true) &&
      (options.change?.includes(name) ?? true) &&
      options.only !== (isFaulty ? "harmless" : "faulty"),
  );
  const matched = new Set(selected.flatMap(({ app, name }) => [app, name]));
  const unmatched = [...(options.app ?? []), ...(options.change ?? [])].filter((name) => !matched.has(name));
  if (unmatched.length > 0) program.error(`No change matches ${unmatched.join(", ")}.`, { exitCode: 2 });
  return selected;
}

async function tryAll(): Promise<Result[]> {
  const inCorpusOrder: Result[] = [];
  let finished = 0;
  // The workers share one iterator, so each change is taken once.
  const queue = changes.entries();
  const work = async () => {
    for (const [index, change] of queue) {
      const result = await tryChange(change, { outDir, model: options.model, cancelSignal: interruption.signal });
      if (interruption.signal.aborted) return;
      inCorpusOrder[index] = result;
      finished += 1;
      console.error(`${`${finished}/${changes.length}`.padStart(7)} ${progressLine(result)}`);
    }
  };
  await Promise.all(Array.from({ length: options.jobs }, work));
  return inCorpusOrder;
}
