import { Readable } from "node:stream";
import { onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { withLocalSandbox } from "../../cli/local-run.ts";
import type { PullRequestRun } from "../../crds/pull-request-run.ts";
import { reproductionSchema } from "../../crds/reproduction.ts";
import { Redactor } from "../../lib/redact.ts";
import { dismissedOn } from "../../operator/memory/feedback/ledger.ts";
import { learn } from "../../operator/memory/learner.ts";
import { settleMerges } from "../../operator/memory/merges.ts";
import { recallFor } from "../../operator/memory/runs.ts";
import { openReproductions } from "../../operator/publish/history.ts";
import { threadKey } from "../../operator/publish/thread.ts";
import { runTrial } from "../../runner/engine/run.ts";
import { Checkout } from "../../runner/project/checkout.ts";
import { setUpGitHub } from "../support/github-setup.ts";
import { appFiles, learnOverThreePulls } from "../support/learning.ts";
import { testPull } from "../support/test-pull.ts";

// All is real but GitHub and Kubernetes: these two functions call the operator's parts as its queues would.
test("over three pull requests, conventions, dismissals and mended bugs are remembered", async () => {
  const setup = await setUpGitHub();
  onTestFinished(setup.close);
  const { server, branches, repository } = setup;
  const deps = setup.connect("app");
  const latest = new Map<number, PullRequestRun>();
  await branches.push("main", appFiles());

  async function run(number: number) {
    const { pull, thread, runOf, filesOf, finish, publish } = testPull(setup, "app", number);
    const resource = await runOf();
    resource.metadata.ownerReferences = [{ kind: "WatchedRepository", name: "store", uid: "1" }];
    const { findings = [] } = (await deps.store.threads.read(threadKey(thread))) ?? {};
    const earlier = openReproductions(findings).map((text) => reproductionSchema.parse(parse(text)));
    const memory = await recallFor(repository, deps);
    const evidence = {
      put: (path: string, content: Buffer) => filesOf(resource).evidence.add(path, Readable.from([content]), Infinity),
    };
    const report = await withLocalSandbox({ isolation: true }, new Redactor(), async (environment) => {
      const checkout = await Checkout.open(branches.dir, environment.scratch, environment.signal);
      const sources = await checkout.sources(pull.headSha, "main", []);
      return runTrial({ ...environment, progress() {} }, { sources, evidence, earlier, memory });
    });
    latest.set(number, resource);
    await publish(await finish(resource, report));
    return report;
  }

  async function recall() {
    const changed: number[] = [];
    await learn(repository, deps, (_, number) => changed.push(number));
    await settleMerges(repository, deps);
    for (const number of changed) {
      const resource = latest.get(number);
      resource.status.dismissed = dismissedOn(await deps.store.memory.read(repository), number);
      await testPull(setup, "app", number).publish(resource);
    }
    return recallFor(repository, deps);
  }

  await learnOverThreePulls({ github: server, branches, name: "acme/store", run, recall, patienceMs: 30_000 });
});
