import { execFileSync } from "node:child_process";

/** The words that a real shell makes of a line. */
export const wordsInShell = (line: string, env = {}) =>
  execFileSync("/bin/sh", ["-c", `printf '%s\\0' ${line}`], { env, encoding: "utf8" })
    .split("\0")
    .slice(0, -1);
