import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { exitCodes } from "../crds/verdict.ts";
import { createStoreRepository } from "./example-repository.ts";

// Tries the example store's first pull request, or the one whose number is given, with the built CLI.

const number = Number(process.argv[2] ?? 1);
const dir = await mkdtemp(join(tmpdir(), "trialrun-store-"));
// The CLI gets Ctrl-C too, and this has to outlive it to remove the repository.
process.on("SIGINT", () => {});
try {
  const { pulls } = await createStoreRepository(dir);
  const pull = pulls.find((candidate) => candidate.number === number);
  if (!pull) throw new Error(`The store's pull requests are ${pulls.map((known) => known.number).join(" and ")}.`);
  await execa("git", ["checkout", "--quiet", pull.branch], { cwd: dir });

  console.log(`\nPull request #${pull.number} of the example store: ${pull.title}\n$ trialrun run --base main\n`);
  const args = ["dist/cli/main.js", "run", dir, "--base", "main", "--no-memory", "--out", "trialrun-out"];
  const { exitCode } = await execa(process.execPath, args, { stdio: "inherit", reject: false });
  // A finding is what the demo is for, so only a run with no verdict on the change fails it.
  process.exitCode = exitCode === exitCodes.Passed || exitCode === exitCodes.Failed ? 0 : 1;
} finally {
  await rm(dir, { recursive: true, force: true });
}
