import { setTimeout as sleep } from "node:timers/promises";
import { stringify } from "yaml";
import { publishProduct, up } from "../test/cluster/harness/lifecycle.ts";
import { repositoryDir } from "../test/cluster/harness/paths.ts";
import { step } from "../test/cluster/harness/progress.ts";
import { install } from "../test/cluster/support/installation.ts";
import { Run, runManifest } from "../test/cluster/support/runs.ts";

const harness = "npx tsx test/cluster/harness/cli.ts";
const show = (heading: string, text: string) => console.log(`\n=== ${heading}\n\n${text.trimEnd()}`);

async function follow(run: Run): Promise<void> {
  let shown: string | undefined;
  while (true) {
    const { verdict, phase, message } = (await run.get()).status;
    if (verdict) return;
    if (message !== shown) console.log(`${phase}: ${message}`);
    shown = message;
    await sleep(1000);
  }
}

await up();
await publishProduct(repositoryDir);
const { github, addStore, close } = await step("Installing the chart, with a stand-in for GitHub", install);
try {
  await addStore();
  const spec = { repository: `${github.url}/acme/store`, pullRequest: 1 };
  show("kubectl apply", `${stringify(runManifest("store-1", spec))}\n`);
  const run = await Run.apply("store-1", spec);
  await follow(run);

  const { conditions: _, ...status } = (await run.get()).status;
  show("kubectl get prr", await run.kubectl("get"));
  show("Its status", stringify(status));
  if (status.headSha) {
    await run.waitFor("condition=Published");
    show("The comment on the pull request", github.comments("acme/store", 1)[0]?.body ?? "");
  }
  show(
    "The cluster is still up",
    `Look around:  ${harness} exec -- kubectl describe prr -n ${run.namespace}\nRemove it:    ${harness} down`,
  );
  // The example's pull request has a bug, so the demo has worked when the run has failed.
  process.exitCode = status.verdict === "Failed" ? 0 : 1;
} finally {
  await close();
}
