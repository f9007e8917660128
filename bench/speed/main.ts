import { mkdir, mkdtemp, rm } from "node:fs/promises";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { Argument, Command, InvalidArgumentError } from "commander";
import { cluster } from "./cluster.ts";
import type { Benchmark, Figure } from "./figure.ts";
import { firstError } from "./first-error.ts";
import { graph } from "./graph.ts";
import { growth } from "./growth.ts";
import { help } from "./help.ts";
import { local } from "./local.ts";
import { reset } from "./reset.ts";
import { meetsTarget, renderFigures } from "./table.ts";

const benchmarks: Record<string, Benchmark> = { help, reset, local, "first-error": firstError, graph, growth, cluster };

const program = new Command("npm run bench --")
  .description("Measures each figure beside its floor, and prints the ratio. It exits with 1 when a target is missed.")
  .addArgument(new Argument("[names...]", "only these").choices(Object.keys(benchmarks)))
  .option("--rounds <count>", "how often each is measured", parseCount, 3)
  .parse();

function parseCount(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("Give a whole number above 0.");
  return Number(text);
}

const { rounds } = program.opts<{ rounds: number }>();
const chosen = Object.entries(benchmarks).filter(([name]) => program.args.length === 0 || program.args.includes(name));
const root = await mkdtemp(join(tmpdir(), "bench-"));
const figures: Figure[] = [];
try {
  for (const [name, measure] of chosen) {
    const say = (line: string) => console.error(`${name}: ${line}`);
    const scratch = join(root, name);
    await mkdir(scratch);
    say("measuring");
    figures.push(...(await measure({ scratch, rounds, say })));
  }
} finally {
  await rm(root, { recursive: true, force: true });
  console.log(`\n${renderFigures(figures)}\n\nNode ${process.version}, ${cpus().length} cores of ${cpus()[0]?.model}`);
}
process.exitCode = figures.every(meetsTarget) ? 0 : 1;
