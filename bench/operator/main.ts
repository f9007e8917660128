import { cpus } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import type { PullRequestRun } from "../../crds/pull-request-run.ts";
import { KubeClient } from "../../operator/kube/client.ts";
import { collectionPath, objectPath } from "../../operator/kube/paths.ts";
import { failedReport, someFinding } from "../../operator/test-support.ts";
import { adminAccess } from "../../test/cluster/harness/access.ts";
import { portForward } from "../../test/cluster/harness/port-forward.ts";
import { install, operatorNamespace, release, teamNamespace } from "../../test/cluster/support/installation.ts";
import { addTinyApp } from "../../test/cluster/support/tiny-app.ts";
import { burst } from "./burst.ts";
import { addFinishedRuns, idle } from "./idle.ts";
import { SimulatedSandboxes } from "./sandboxes.ts";

// The operator under load, as the chart installs it, on the test cluster's real API server. docs/scale.md has the method.

const { values } = parseArgs({
  options: { bursts: { type: "string", default: "100,1000" }, finished: { type: "string", default: "10000" } },
});
const sizes = values.bursts.split(",").map(Number);
const maxRuns = 20;

const installation = await install(() => ({ sandbox: { nodeSelector: { pool: "none" } }, queue: { maxRuns } }));
const kube = new KubeClient(await adminAccess());

try {
  await addTinyApp(installation);
  const names = Array.from({ length: 10 }, (_, index) => `acme/app-${index}`);
  for (const name of names) await installation.github.addRepository(name, join(installation.scratchDir, "tiny"));
  const repositories = names.map((name) => `${installation.github.url}/${name}`);

  const runApi = await portForward(operatorNamespace, `service/${release}`, 8081);
  const findings = ["a", "b", "c"].map((digit) => someFinding({ id: digit.repeat(10) }));
  const sandboxes = new SimulatedSandboxes(kube, runApi.url, failedReport(findings));
  console.log(`${cpus().length} cores of ${cpus()[0]?.model}, ${maxRuns} places, ${names.length} repositories`);
  const bursts = [];
  for (const size of sizes) bursts.push(await burst(kube, sandboxes, size, repositories));
  console.table(bursts);
  sandboxes.stop();
  await runApi.close();
  for (const error of sandboxes.errors) console.error(error);
  if (bursts.some((row) => row.lost > 0 || row["run twice"] > 0)) process.exitCode = 1;

  const [finished, existing] = [Number(values.finished), sizes.reduce((sum, size) => sum + size)];
  if (finished > existing) {
    const model = objectPath("PullRequestRun", { namespace: teamNamespace, name: `of-${sizes[0]}-0` });
    await addFinishedRuns(kube, await kube.get<PullRequestRun>(model), finished - existing);
    console.table([await idle(finished)]);
  }
} finally {
  // It may outlast the client's patience, and the API server goes on.
  await kube.remove(collectionPath("PullRequestRun", teamNamespace)).catch(() => {});
  await Promise.all([kube.close(), installation.close()]);
}
