import type { Demand } from "../../graph/reached.ts";
import type { Line } from "../scripts/origins.ts";
import type { Reading } from "./reading.ts";

const maxUntraced = 10_000;
const maxDemands = 20_000;

/** All that a side's meters saw during a run. */
export class Tally {
  /** For each changed file that was loaded: whether each line that could be found in a script ran. */
  readonly loaded = new Map<string, Map<number, boolean>>();
  /** The paths of compiled scripts that ran and have no source map. */
  readonly untraced = new Set<string>();
  /** The services in which a Node process was seen. */
  readonly probed = new Set<string>();
  /** What the steps asked for, each once. */
  readonly demands = new Map<string, Demand>();
  samples = 0;
  #hasGaps = false;

  get sawEverything(): boolean {
    return this.samples > 0 && !this.#hasGaps && this.untraced.size === 0;
  }

  addDemands(demands: Demand[]): void {
    for (const demand of demands) if (this.demands.size < maxDemands) this.demands.set(JSON.stringify(demand), demand);
  }

  add({ scripts, untraced, hasGaps }: Reading, ran: Line[]): void {
    for (const { files, marks } of new Set(scripts.map(({ origin }) => origin))) {
      for (const file of files) if (!this.loaded.has(file)) this.loaded.set(file, new Map());
      for (const { file, line } of marks) {
        const lines = this.loaded.get(file);
        lines?.set(line, lines.get(line) ?? false);
      }
    }
    for (const { file, line } of ran) this.loaded.get(file)?.set(line, true);
    for (const path of untraced) if (this.untraced.size < maxUntraced) this.untraced.add(path);
    this.#hasGaps ||= hasGaps;
  }
}
