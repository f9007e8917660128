import { spawnSync } from "node:child_process";
import { wordsOf } from "./words.js";

/** Runs a command line and returns its exit code. */
export function execute(line) {
  const [program, ...args] = wordsOf(line);
  const { status, error } = spawnSync(program, args, { stdio: "inherit" });
  if (error) throw new Error(`cannot run ${program}`);
  return status ?? 1;
}
