import { randomBytes } from "node:crypto";
import { createAdaptorServer } from "@hono/node-server";
import { expect, onTestFinished } from "vitest";
import { listen } from "../../../lib/sockets.ts";
import { objectPath } from "../../../operator/kube/paths.ts";
import { RunIndex } from "../../../operator/kube/run-index.ts";
import { attemptIdOf } from "../../../operator/run/attempt-id.ts";
import { createRunApi } from "../../../operator/server/run-api.ts";
import { Signer } from "../../../operator/signer.ts";
import { failedReport, someFinding, someRun, someSettings, someSideRequest } from "../../../operator/test-support.ts";
import { EvidenceUploads } from "../../../runner/evidence/uploads.ts";
import { RunApiClient } from "../../../runner/run-api-client.ts";
import { setUpGitHub } from "../github-setup.ts";
import { Simulation } from "../reconciler/simulation.ts";
import { openTestPull } from "../test-pull.ts";

export const screenshot = "evidence/cart/head.png";
const finding = someFinding({ evidence: [{ kind: "screenshot", side: "head", path: screenshot }] });

/**
 * One failing run on a store, from its admission to its comment: the reconciler on a model of the cluster, the runner's
 * client over HTTP, and the publisher. `beforeEachStep` may fill the store up again.
 */
export async function failARun(
  store,
  { beforeEachStep = async () => {}, policy = {}, screenshotBytes = 2 ** 20 } = {},
) {
  const github = await setUpGitHub();
  onTestFinished(() => github.close());
  const pull = await openTestPull(github, "token");
  const [settings, signer] = [someSettings({ policy }), new Signer(Buffer.alloc(32))];
  Object.assign(pull.deps, { store, signer });
  const world = new Simulation({ store, settings });
  onTestFinished(() => world.stop());
  const path = objectPath("PullRequestRun", { namespace: "team", name: "store" });
  const run = () => world.cluster.objects.get(path);

  async function reconcile() {
    for (let pass = 0; pass < 8; pass += 1) {
      await beforeEachStep();
      for (const [, pod] of world.cluster.all("Pod"))
        pod.status = { podIP: "10.0.0.1", conditions: [{ type: "Ready", status: "True" }] };
      world.deliver();
      expect(await world.pass("team/store")).toBeUndefined();
    }
  }
  const { spec, ...rest } = someRun({ pullRequest: undefined, head: "a", base: "b" });
  world.cluster.create(path, { ...rest, spec, metadata: { namespace: "team", name: "store" } });
  await reconcile();

  const id = attemptIdOf(run());
  const api = createRunApi({ ...pull.deps, settings, runs: new RunIndex(), onChange() {} });
  const server = await listen(createAdaptorServer(api), { host: "127.0.0.1", port: 0 });
  onTestFinished(server.close);
  const token = await signer.runApiToken({ ...id, role: "runner", run: "team/store" });
  const client = new RunApiClient(`http://127.0.0.1:${server.port}`, token);
  const evidence = new EvidenceUploads((file, content) => client.putEvidence(file, content));
  const steps = [
    () => client.putProgress({ message: "Starting" }),
    () => client.requestSide("head", someSideRequest()),
    reconcile,
    async () => expect(await client.sideState("head")).toMatchObject({ state: "ready" }),
    // The runner lets a batch go that is refused.
    () => client.addToLog([{ from: "run", text: "Started\n" }]).catch(() => {}),
    () => evidence.put(screenshot, randomBytes(screenshotBytes)),
    () => client.putReport(evidence.accountedFor(failedReport([finding]))),
    reconcile,
  ];
  for (const step of steps) {
    await beforeEachStep();
    await step();
  }

  const named = {
    ...run(),
    spec: { ...spec, head: undefined, base: undefined, repository: github.repository, pullRequest: pull.number },
  };
  named.status = { ...named.status, headSha: pull.pull.headSha, baseRef: pull.pull.base, ownCommits: true };
  await beforeEachStep();
  await pull.publish(named);
  const asked = github.server.requests.length;
  await pull.publish(named);
  expect(github.server.requests, "What was posted is not posted again").toHaveLength(asked);

  const { status } = run();
  const report = await store.attempt(id).report.read();
  return { id, status, report, comments: pull.comments(), statuses: pull.statuses() };
}

export function expectVerdictWithoutScreenshot({ status, report, comments, statuses }, why: string) {
  const note = `${why} Not kept, 1 file of evidence: ${screenshot}.`;
  expect(status).toMatchObject({ verdict: "Failed", attempt: 1, findingCounts: { blocking: 1 } });
  expect(report).toMatchObject({ verdict: "Failed", findings: [{ evidence: [] }], notes: [{ text: note }] });
  expect(statuses).toMatchObject([{ context: "trialrun", state: "failure" }]);
  expect(comments).toMatchObject([{ body: expect.stringMatching(/The cart empties.*Not kept, 1 file/s) }]);
}
