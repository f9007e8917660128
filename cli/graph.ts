import { exitCodes } from "../crds/verdict.ts";
import { printable } from "../lib/text.ts";
import { graphCacheDir } from "./cache.ts";
import { askImpact, askRelatives, type GraphAnswer, type GraphOptions } from "./graph-answers.ts";
import { watchForStop } from "./stop.ts";

export interface GraphCommandOptions {
  head?: string;
  base?: string;
  json?: boolean;
  cache: boolean;
}

export const relativesCommand = (
  question: "callers" | "callees",
  written: string,
  dir: string,
  options: GraphCommandOptions,
): Promise<number> => print(dir, options, (graphOptions) => askRelatives(question, written, graphOptions));

export const impactCommand = (dir: string, options: GraphCommandOptions): Promise<number> =>
  print(dir, options, askImpact);

async function print(
  dir: string,
  { head, base, json, cache }: GraphCommandOptions,
  ask: (options: GraphOptions) => Promise<GraphAnswer>,
): Promise<number> {
  const { signal, release } = watchForStop();
  const warn = (message: string) => console.error(printable(message));
  const answer = await ask({ dir, head, base, signal, warn, cacheDir: cache ? graphCacheDir() : undefined }).finally(
    release,
  );
  console.log(json ? JSON.stringify(answer.json, undefined, 2) : printable(answer.lines.join("\n")));
  return exitCodes.Passed;
}
