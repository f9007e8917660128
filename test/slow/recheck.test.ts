import { expect, test } from "vitest";
import { parse } from "yaml";
import { withLocalSandbox } from "../../cli/local-run.ts";
import { OutputFolder } from "../../cli/output-folder.ts";
import { reproductionSchema } from "../../crds/reproduction.ts";
import { Redactor } from "../../lib/redact.ts";
import { runTrial } from "../../runner/engine/run.ts";
import { Checkout } from "../../runner/project/checkout.ts";
import { configWith, createProject, serverSource, temporaryFolder } from "../support/project.ts";

const app = (total, steps) => ({
  "server.js": serverSource({ "GET /": "json({})", "GET /total": total }),
  "trialrun.yaml": { ...configWith([]), workflows: steps.map((request) => ({ name: request, steps: [{ request }] })) },
});

// Only the operator knows what earlier commits broke, so the command has no flag for it.
const runAfter = (dir, earlier) =>
  withLocalSandbox({ isolation: true }, new Redactor(), async (environment) => {
    const checkout = await Checkout.open(dir, environment.scratch, environment.signal);
    const sources = await checkout.sources(undefined, "main", []);
    const evidence = new OutputFolder(await temporaryFolder());
    return runTrial({ ...environment, progress() {} }, { sources, evidence, earlier });
  });

test("an earlier commit's finding blocks until its replay passes, though no workflow reaches it any more", async () => {
  const project = await createProject(
    app("json(0)", ["GET /"]),
    app("json(state.cart.total)", ["GET /", "GET /total"]),
  );
  const { report, read } = await project.run();
  const [{ id, reproduction }] = report.findings;
  const earlier = [reproductionSchema.parse(parse(await read(reproduction)))];

  await project.write(app("json(state.cart.total)", ["GET /"]));
  expect(await runAfter(project.dir, earlier)).toMatchObject({
    verdict: "Failed",
    findings: [{ id, blocking: true }],
    rechecked: [{ id, result: "failed" }],
  });

  await project.write(app("json(state.cart?.total ?? 0)", ["GET /"]));
  expect(await runAfter(project.dir, earlier)).toMatchObject({
    verdict: "Passed",
    rechecked: [{ id, result: "passed" }],
  });
});
