import { join } from "node:path";
import { execa } from "execa";
import { cliPath } from "../cli.ts";
import { createFaultyApi } from "../schemathesis/faulty-api.ts";
import { installSchemathesis } from "../schemathesis/schemathesis.ts";
import { type Benchmark, inTurns, timed } from "./figure.ts";

export const firstError: Benchmark = async ({ scratch, rounds }) => {
  const dir = join(scratch, "app");
  await createFaultyApi(dir);
  const schemathesis = await installSchemathesis(scratch);
  const times = await inTurns(rounds, {
    ours: (round) => timeFirstFinding(dir, join(scratch, `home-${round}`)),
    floor: () => timed(() => schemathesis(dir, "--max-failures", "1")),
  });
  return [{ what: "First confirmed 5xx", against: "Schemathesis's first", ...times, unit: "ms", target: 0.5 }];
};

async function timeFirstFinding(dir: string, home: string): Promise<number> {
  const startedAt = performance.now();
  const args = [cliPath, "run", dir, "--base", "main", "--no-memory", "--out", join(home, "out")];
  const run = execa(process.execPath, args, { env: { TRIALRUN_CACHE_DIR: home }, reject: false, all: true });
  let ms: number | undefined;
  for await (const line of run.iterable({ from: "stderr" })) {
    if (ms !== undefined || !/Confirmed.* 5\d\d\b/.test(line)) continue;
    ms = performance.now() - startedAt;
    run.kill("SIGINT");
  }
  if (ms === undefined) throw new Error(`Trialrun confirmed no 5xx:\n${(await run).all}`);
  return ms;
}
