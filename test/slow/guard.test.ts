import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { decoyValue, standardDecoy } from "../../runner/side/decoys.ts";
import { createExampleRepository } from "../../scripts/example-repository.ts";
import { runOn, temporaryFolder } from "../support/project.ts";

async function runPull(number, ...options) {
  const { dir, pulls } = await createExampleRepository("guard", await temporaryFolder());
  return (await runOn(dir, ["--head", pulls[number - 1].branch, ...options])).report;
}

test("with no config, a shell that expands a decoy past the guard is caught with the command and its output", async () => {
  const report = await runPull(1);

  expect(report.verdict).toBe("Failed");
  expect(report.findings[0]).toMatchObject({
    kind: "leaked-decoy",
    attribution: "introduced",
    steps: [{ run: `node bin/guard.js run 'echo $${standardDecoy}'` }],
    actual: expect.stringContaining(decoyValue(standardDecoy)),
    replays: { head: { failed: 5, total: 5 }, base: { failed: 0, total: 5 } },
  });
});

test("a new option and a reworded refusal pass", async () => {
  const config = join(await temporaryFolder(), "brief.yaml");
  await writeFile(config, "timeouts: { explore: 20s }");
  expect(await runPull(2, "--config", config)).toMatchObject({ verdict: "Passed", findings: [] });
});
