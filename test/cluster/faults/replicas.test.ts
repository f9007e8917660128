import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { startSeaweedFs } from "../../support/seaweedfs.ts";
import { helm, kubectl } from "../harness/clients.ts";
import { restartApiServer } from "../harness/faults.ts";
import { connectCluster } from "../harness/index.ts";
import { portForward } from "../harness/port-forward.ts";
import { waitUntil } from "../harness/wait.ts";
import { deleteAllRuns, install, operatorIsReady, operatorNamespace, release } from "../support/installation.ts";
import { reportOf } from "../support/operator.ts";
import { getJson, sandboxesLeftBy } from "../support/runs.ts";
import { allEnd, killOperator, operatorPods, startGate, startTrials } from "./trial.ts";

let installation;
let gate;
let trials;
let weed;
let replicated;

beforeAll(async () => {
  const { hostAddress } = await connectCluster();
  [gate, weed] = await Promise.all([startGate(hostAddress), startSeaweedFs({ host: hostAddress })]);
  const keys = { "access-key-id": weed.accessKeyId, "secret-access-key": weed.secretAccessKey };
  installation = await install(() => ({ policy: { downloadHosts: [gate.host] } }), { bucket: keys });
  trials = await startTrials(installation, gate);
  replicated = { replicas: 2, storage: { s3: { endpoint: weed.endpoint, bucket: weed.bucket, secret: "bucket" } } };
});
afterEach(async () => {
  gate.open();
  await weed.start();
  await deleteAllRuns();
});
afterAll(async () => {
  await helm(["uninstall", release, "-n", operatorNamespace, "--wait", "--ignore-not-found"]);
  await Promise.all([installation.close(), gate.close(), weed.close()]);
});

const leader = async () =>
  (await getJson(`lease/${release}`, "-n", operatorNamespace)).spec.holderIdentity.split("_")[0];

async function askPod(name: string, port: number, path: string) {
  const forward = await portForward(operatorNamespace, `pod/${name}`, port);
  try {
    return await (await fetch(forward.url + path)).text();
  } finally {
    await forward.close();
  }
}

/** What each replica says of itself. */
async function leaders() {
  const names = (await operatorPods()).map(({ metadata }) => metadata.name);
  const metrics = await Promise.all(names.map((name) => askPod(name, 8086, "/metrics")));
  return names.filter((_, index) => metrics[index].includes("\ntrialrun_leader 1"));
}

test("a volume moves to a bucket and then to two replicas, each of which opens the links given before", async () => {
  const { reportUrl } = await (await trials.begin("Failed")).ends();
  await expect(installation.upgrade(replicated)).rejects.toThrow("one replica");
  await installation.upgrade({ ...replicated, replicas: 1 });
  await installation.upgrade(replicated);
  await waitUntil("the old pod has handed over", async () => (await leaders()).length === 1);

  const pods = await operatorPods();
  expect(pods).toHaveLength(2);
  expect(await leaders()).toEqual([await leader()]);
  for (const { metadata } of pods)
    expect(JSON.parse(await askPod(metadata.name, 8080, new URL(reportUrl).pathname)).verdict).toBe("Failed");
});

test("the leader is killed, and the other replica finishes its runs", async () => {
  const pair = await trials.heldPair();
  const killed = await leader();
  await killOperator(killed);
  await waitUntil("another leads", async () => (await leader()) !== killed);
  gate.open();
  await allEnd(pair);
  expect(await leaders()).toEqual([await leader()]);
});

test("the replicas are rolled under two runs", async () => {
  const pair = await trials.heldPair();
  await installation.upgrade({ ...replicated, queue: { stuckAfter: "3m" } });
  gate.open();
  await allEnd(pair);
});

test("a leader that cannot reach the API server steps down, and one leads when it is back", async () => {
  const pair = await trials.heldPair();
  const before = await leader();
  const away = restartApiServer(20);
  gate.open();
  await away;
  await allEnd(pair);
  await operatorIsReady();
  expect(await kubectl(["logs", "-n", operatorNamespace, before, "--previous"])).toContain("could not be renewed");
  expect(await leaders()).toEqual([await leader()]);
});

test("the store goes away: a run waits for it, and one that runs out of time says why and leaves no namespace", async () => {
  gate.shut();
  const [patient, hasty] = [await trials.begin("Failed"), await trials.begin("Passed", { timeout: "90s" })];
  await gate.holds(2);
  await weed.stop();
  gate.open();
  await patient.says(/^Trying again/);
  expect(await hasty.finished()).toMatchObject({ verdict: "Error", reason: "StoreUnavailable" });
  expect(await sandboxesLeftBy(hasty)).toEqual([]);

  await weed.start();
  const [, status] = await Promise.all([patient.ends(), hasty.ends({ verdict: "Error", reason: "StoreUnavailable" })]);
  expect((await reportOf(status)).reason).toBe("StoreUnavailable");
});

test("the chart is uninstalled while the store is away, and leaves nothing stuck", async () => {
  const run = await trials.begin("Passed", { keepFor: "1h" });
  await run.finished();
  await weed.stop();
  await helm(["uninstall", release, "-n", operatorNamespace, "--wait"]);
  expect((await run.get()).metadata.finalizers).toBeUndefined();
  expect(await sandboxesLeftBy(run)).toEqual([]);
});
