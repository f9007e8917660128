import { randomBytes } from "node:crypto";
import { mkdir, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { RunError } from "../../crds/verdict.ts";
import { shellWord } from "../../lib/shell.ts";
import { Checkout } from "../../runner/project/checkout.ts";
import { isAddress } from "../../runner/telemetry/feeds/endpoint.ts";
import { pullSources } from "../pull/pull-sources.ts";
import type { LoopOptions } from "./command.ts";
import { LoopFolder } from "./folder.ts";
import type { Workplace } from "./git/checkpoint.ts";
import { Repository } from "./git/repository.ts";
import { Ledger } from "./ledger.ts";
import { openPull, type Pull } from "./pull/pull.ts";

/** Set for the command, and so a sign of a loop within a loop. */
export const roundVariable = "TRIALRUN_ROUND";

/** What stays the same from round to round. */
export interface Session extends Workplace {
  dir: string;
  options: LoopOptions;
  /** The merge base at the start. The loop's own commits may move the branch that named it. */
  base: string;
  folder: LoopFolder;
  ledger: Ledger;
  pull?: Pull;
  /** Where this loop's refs are. */
  refs: string;
  /** A folder with a `trialrun` in it, for a PATH that has none. */
  bin: string;
  signal: AbortSignal;
  say(line: string): void;
}

/** Checks all that can be checked before anything runs. It ends in the project's folder, where the command works. */
export async function openSession(
  givenDir: string,
  given: LoopOptions,
  tools: Pick<Session, "scratch" | "signal" | "say">,
): Promise<Session> {
  const { scratch, signal } = tools;
  if (process.env[roundVariable])
    throw new RunError("BadUsage", "This is inside a round of trialrun loop. Mend the findings, and exit.");
  const checkout = await Checkout.open(givenDir, scratch, signal);
  const [dir, options] = [resolve(givenDir), withAbsolutePaths(given)];
  const repository = await Repository.open(dir);
  await repository.assertAtRest();
  const pull = options.pr && (await openPull(repository, checkout, options.pr));
  const { base } = options.pr
    ? (await pullSources(checkout, options.pr, options.base)).sources
    : await checkout.sources(undefined, options.base, []);
  const folder = await LoopFolder.open(options.out, repository.top);
  const bin = join(scratch, "bin");
  await mkdir(bin);
  const program = [process.execPath, resolve(process.argv[1] ?? "")].map(shellWord).join(" ");
  await writeFile(join(bin, "trialrun"), `#!/bin/sh\nexec ${program} "$@"\n`, { mode: 0o755 });
  process.chdir(dir);

  const name = `${new Date().toISOString().replace(/\D/g, "").slice(0, 14)}-${randomBytes(2).toString("hex")}`;
  return {
    ...tools,
    ...{ dir, options, repository, folder, pull, bin },
    base: base.commit.sha,
    outPath: folder.inTree,
    ledger: new Ledger(),
    refs: `refs/trialrun/loop/${name}`,
  };
}

function withAbsolutePaths(options: LoopOptions): LoopOptions {
  const { config, description, out, telemetry } = options;
  return {
    ...options,
    config: config && resolve(config),
    description: description && resolve(description),
    out: out && resolve(out),
    telemetry: telemetry?.map((place) => (isAddress(place) ? place : resolve(place))),
  };
}
