import { mkdtemp, rm } from "node:fs/promises";
import { join } from "node:path";
import { type Benchmark, type Figure, inTurns } from "./figure.ts";
import { type Dimension, dimensions, stepsTaken } from "./growth/dimensions.ts";
import { type Cost, costOfRun } from "./growth/run.ts";

const factor = 10;

export const growth: Benchmark = async ({ scratch, say }) => {
  async function measure(dimension: Dimension, size: number): Promise<Cost> {
    const folder = await mkdtemp(join(scratch, "app-"));
    const { report, ...cost } = await costOfRun(dimension.app(size), folder);
    await rm(folder, { recursive: true });
    if (!dimension.wasDone(report, size))
      throw new Error(`The run on ${label(dimension, size)} left work undone. ${report.reach.summary}`);
    const steps = stepsTaken(report);
    say(`${label(dimension, size)}: ${steps} steps, ${(cost.ms / 1000).toFixed(1)} s, ${cost.mib.toFixed(0)} MiB`);
    return cost;
  }

  const figures: Figure[] = [];
  for (const dimension of dimensions) {
    const [small, large] = [dimension.size, factor * dimension.size];
    // The large runs are long, and no ratio is a close call.
    const { ours, floor } = await inTurns(1, {
      floor: () => measure(dimension, small),
      ours: () => measure(dimension, large),
    });
    const figure = (what: string, unit: Figure["unit"], part: keyof Cost): Figure => ({
      what: `${what} with ${label(dimension, large)}${dimension.caveat ? ` (${dimension.caveat})` : ""}`,
      against: label(dimension, small),
      ours: ours.map((cost) => cost[part]),
      floor: floor.map((cost) => cost[part]),
      unit,
      target: factor,
    });
    figures.push(figure("Time", "ms", "ms"), figure("Peak memory", "MiB", "mib"));
  }
  return figures;
};

const label = ({ unit }: Dimension, size: number) => `${size.toLocaleString("en")} ${unit}`;
