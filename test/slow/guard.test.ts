import { expect, test } from "vitest";
import { decoyValue, standardDecoy } from "../../runner/side/decoys.ts";
import { createExampleRepository } from "../../scripts/example-repository.ts";
import { runOn, temporaryFolder } from "../support/project.ts";

async function runPull(number) {
  const { dir, pulls } = await createExampleRepository("guard", await temporaryFolder());
  return (await runOn(dir, ["--head", pulls[number - 1].branch])).report;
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
  expect(await runPull(2)).toMatchObject({ verdict: "Passed", findings: [] });
});
