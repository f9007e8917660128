/** One measurement beside its floor or peer. Each list has a value for each round. */
export interface Figure {
  what: string;
  against: string;
  ours: number[];
  floor: number[];
  unit: "ms" | "MiB";
  /** The highest ratio of the two medians that meets the target. */
  target: number;
}

export interface Workshop {
  /** An empty folder, removed afterwards. */
  scratch: string;
  rounds: number;
  /** On standard error. */
  say(line: string): void;
}

export type Benchmark = (workshop: Workshop) => Promise<Figure[]>;

/** With a machine's own list of authorities, each start of Node would take longer, the floors' too. */
export const plainEnv = { NODE_EXTRA_CA_CERTS: undefined, npm_config_update_notifier: "false" };

export async function timed(work: () => Promise<unknown>): Promise<number> {
  const startedAt = performance.now();
  await work();
  return performance.now() - startedAt;
}

/** Takes each measurement once a round, so that a machine that slows down slows all of them. */
export async function inTurns<Name extends string, T = number>(
  rounds: number,
  measurements: Record<Name, (round: number) => Promise<T>>,
): Promise<Record<Name, T[]>> {
  const names = Object.keys(measurements) as Name[];
  const values = Object.fromEntries(names.map((name) => [name, [] as T[]])) as Record<Name, T[]>;
  for (let round = 0; round < rounds; round++) {
    for (const name of names) values[name].push(await measurements[name](round));
  }
  return values;
}
