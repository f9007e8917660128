import { spawnSync } from "node:child_process";
import { cliPath } from "../cli.ts";
import { type Benchmark, inTurns, plainEnv, timed } from "./figure.ts";

const node = (...args: string[]) =>
  timed(async () => {
    if (spawnSync(process.execPath, args, { env: { ...process.env, ...plainEnv } }).status !== 0)
      throw new Error(`node ${args.join(" ")} failed.`);
  });

export const help: Benchmark = async ({ rounds }) => {
  const times = await inTurns(rounds * 10, { ours: () => node(cliPath, "--help"), floor: () => node("-e", "0") });
  return [{ what: "`trialrun --help`", against: "`node -e 0`", ...times, unit: "ms", target: 3 }];
};
