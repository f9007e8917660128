import { readFileSync } from "node:fs";
import { testFailure } from "../checks/test-failure.ts";

/** What a runner printed for one small project, less Node's own frames. */
export const sample = (name) => readFileSync(new URL(`formats/samples/${name}.txt`, import.meta.url), "utf8");

export const failuresIn = (stdout, code = 1) =>
  testFailure({
    step: { run: "npm test", tests: true },
    command: { exit: { code, signal: null }, stdout, stderr: "" },
  });
