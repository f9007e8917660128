import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { reportSchema } from "../../crds/report.ts";
import { evidenceFolder } from "../../runner/evidence/sink.ts";
import { cliPath } from "../cli.ts";
import { createFaultyApi } from "./faulty-api.ts";
import { installSchemathesis } from "./schemathesis.ts";

interface Result {
  /** The operation of each fault that made head answer 500, by the fault's name. */
  struck: Map<string, string>;
  seconds: number;
}

const struckIn = (log: string) =>
  new Map([...log.matchAll(/struck (\w+ \S+) ([\w-]+)/g)].map(([, operation = "", name = ""]) => [name, operation]));

async function timed(run: () => Promise<string>): Promise<Result> {
  const startedAt = Date.now();
  return { struck: struckIn(await run()), seconds: Math.round((Date.now() - startedAt) / 1000) };
}

async function runTrialrun(dir: string, out: string) {
  const result = await timed(async () => {
    await execa(process.execPath, [cliPath, "run", dir, "--base", "main", "--no-memory", "--out", out], {
      reject: false,
    });
    return readFile(join(out, evidenceFolder, "head.log"), "utf8");
  });
  return { ...result, report: reportSchema.parse(JSON.parse(await readFile(join(out, "report.json"), "utf8"))) };
}

const scratch = await mkdtemp(join(tmpdir(), "bench-"));
try {
  const dir = join(scratch, "app");
  const faults = await createFaultyApi(dir);
  const schemathesis = await installSchemathesis(scratch);
  // It would otherwise stop at an operation's first fault.
  const theirs = await timed(() => schemathesis(dir, "--continue-on-failure"));
  const ours = await runTrialrun(dir, join(scratch, "out"));
  const rowOf = (name: string) => ({
    operation: ours.struck.get(name) ?? theirs.struck.get(name) ?? "",
    Schemathesis: theirs.struck.has(name),
    Trialrun: ours.struck.has(name),
  });
  console.table(Object.fromEntries(faults.map((name) => [name, rowOf(name)])));
  for (const [tool, { struck, seconds }] of Object.entries({ Schemathesis: theirs, Trialrun: ours })) {
    const operations = new Set(struck.values()).size;
    console.log(`${tool}: ${struck.size} of ${faults.length} faults, in ${operations} operations, in ${seconds} s`);
  }
  const { verdict, findings, ran } = ours.report;
  const steps = ran.workflows.reduce((sum, workflow) => sum + workflow.steps, 0);
  console.log(`Trialrun took ${steps} steps, confirmed ${findings.length} findings, and its verdict is ${verdict}.`);
  const missed = [...theirs.struck.keys()].filter((name) => !ours.struck.has(name));
  if (missed.length > 0) console.log(`Only Schemathesis found: ${missed.join(", ")}`);
  process.exitCode = missed.length > 0 ? 1 : 0;
} finally {
  await rm(scratch, { recursive: true, force: true });
}
