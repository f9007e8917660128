import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { kubectl } from "../harness/clients.ts";
import { restartApiServer, silenceApiConnections } from "../harness/faults.ts";
import { connectCluster } from "../harness/index.ts";
import { waitUntil } from "../harness/wait.ts";
import { deleteAllRuns, install, operatorIsReady, operatorNamespace } from "../support/installation.ts";
import { inOperator, reportOf } from "../support/operator.ts";
import { conditionIn } from "../support/runs.ts";
import { allEnd, killOperator, operatorPods, startGate, startTrials } from "./trial.ts";

let installation;
let gate;
let trials;

beforeAll(async () => {
  gate = await startGate((await connectCluster()).hostAddress);
  installation = await install(() => ({ policy: { downloadHosts: [gate.host] }, queue: { maxRuns: 2 } }));
  trials = await startTrials(installation, gate);
});
afterEach(async () => {
  gate.open();
  await deleteAllRuns();
});
afterAll(() => Promise.all([installation.close(), gate.close()]));

async function crash() {
  await killOperator();
  await operatorIsReady();
}

async function deletePod(run, selector: string) {
  await kubectl(["delete", "pods", "-n", (await run.get()).status.namespace, `--selector=trialrun.dev/${selector}`]);
}

test("the operator is killed while runs are pinned, queued, provisioned, driven, published and removed", async () => {
  const { github } = installation;
  let outage = /info\/refs/;
  github.failNext(({ method, path }) => outage?.test(`${method} ${path}`), 502, { times: Infinity });
  const runs = [await trials.begin("Failed"), await trials.begin("Passed"), await trials.begin("Passed")];
  await runs[0].says(/^Trying again/);
  await killOperator();
  outage = undefined;

  const statuses = () => Promise.all(runs.map(async (run) => (await run.get()).status));
  const reach = (what: string, holds) => waitUntil(what, async () => (await statuses()).some(holds), 400);
  await reach("one run is queued", ({ queuePosition }) => queuePosition === 1);
  expect((await statuses()).map(({ phase }) => phase)).toContain("Provisioning");
  await crash();
  await reach("a workflow runs", ({ message, verdict }) => !verdict && /greets|onfirm/.test(message));
  outage = /^(POST|PATCH) .*(comments|statuses)/;
  await crash();
  await reach(
    "a verdict waits for GitHub",
    (status) => status.verdict && conditionIn(status, "Published").reason === "Retrying",
  );
  await killOperator();
  outage = undefined;
  await allEnd(runs);
});

test("a download that the operator's death cuts off on head alone is not blamed on the change", async () => {
  const pair = await trials.heldPair();
  await killOperator();
  gate.open();
  await allEnd(pair, { attempt: 2, restarts: 1 });
});

test("the API server is away for half a minute, during which the runners report", async () => {
  const pair = await trials.heldPair();
  const [before] = await operatorPods();
  const away = restartApiServer(30);
  gate.open();
  await away;
  await allEnd(pair, { attempt: 1 });
  expect(await operatorPods()).toMatchObject([
    { metadata: { uid: before.metadata.uid }, status: { containerStatuses: [{ restartCount: 0 }] } },
  ]);
});

test("the watches fall silent, and neither a running run, a new one nor a deletion is missed", async () => {
  gate.shut();
  const [running, deleted] = [await trials.begin("Failed"), await trials.begin("Passed")];
  await gate.holds(2);
  const silence = await silenceApiConnections((await operatorPods())[0].status.podIP);
  try {
    // Runs, repositories, namespaces, and the pods of each sandbox.
    expect(silence.count).toBeGreaterThanOrEqual(5);
    const { namespace } = (await deleted.get()).status;
    await deleted.kubectl("patch", "--type=merge", '--patch={"metadata":{"finalizers":null}}');
    await deleted.kubectl("delete", "--wait=false");
    const fresh = await trials.begin("Passed");
    gate.open();
    await allEnd([running, fresh], { attempt: 1 });
    await kubectl(["wait", "--for=delete", `namespace/${namespace}`, "--timeout=300s"]);
    expect(await kubectl(["logs", "-n", operatorNamespace, "deployment/trialrun"])).toContain("A watch failed");
  } finally {
    await silence.mend();
  }
});

test("a runner and a head are deleted, and a run that loses its sandbox twice is SandboxLost", async () => {
  const [harmless, broken] = await trials.heldPair();
  await Promise.all([deletePod(harmless, "side=head"), deletePod(broken, "role=runner")]);
  for (const run of [harmless, broken]) await run.waitFor("jsonpath={.status.attempt}=2");
  for (const run of [harmless, broken]) await run.says(/head: build/);
  await gate.holds(2);
  await deletePod(harmless, "side=head");
  await harmless.finished();
  gate.open();
  await Promise.all([harmless.ends({ verdict: "Error", reason: "SandboxLost" }), broken.ends({ restarts: 1 })]);
});

test("the chart is upgraded under two runs and a queued one", async () => {
  const pair = await trials.heldPair();
  const queued = await trials.begin("Passed");
  await queued.waitFor("jsonpath={.status.queuePosition}=1");
  await installation.upgrade({ queue: { maxRuns: 2, stuckAfter: "3m" } });
  gate.open();
  await allEnd([...pair, queued]);
});

test("the volume loses all that it knew of two runs", async () => {
  const pair = await trials.heldPair();
  await inOperator("rm", "-rf", "/data/runs");
  await Promise.all(pair.map((run) => run.waitFor("jsonpath={.status.attempt}=2")));
  gate.open();
  const [, status] = await allEnd(pair);
  expect((await reportOf(status)).verdict).toBe("Failed");
});
