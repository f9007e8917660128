import { randomBytes } from "node:crypto";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import type { V1ContainerState, V1Pod, V1PodStatus } from "@kubernetes/client-node";
import { pino } from "pino";
import { afterEach, beforeEach, describe, expect, test } from "vitest";
import { type PullRequestRun, rerunAnnotation } from "../../crds/pull-request-run.ts";
import { emptyReport, type Report } from "../../crds/report.ts";
import { Redactor } from "../../lib/redact.ts";
import type { Deps } from "../deps.ts";
import { KubeError } from "../kube/client.ts";
import { type Manifest, namespaceName } from "../manifests/sandbox.ts";
import { inputsDigestOf } from "../run/lifetime.ts";
import { Signer } from "../signer.ts";
import { Store } from "../store/store.ts";
import {
  baseSha,
  failedReport,
  headSha,
  someModel,
  someRun,
  someSettings,
  someSideRequest,
  uid,
} from "../test-support.ts";
import { advance } from "./advance.ts";
import { beginPass } from "./pass.ts";

// The cluster tests show the common paths. These are the pod states that a real kubelet cannot be made to give on cue.

let dir: string;
let now: number;
let run: PullRequestRun;
let objects: Map<string, Manifest & Pick<V1Pod, "status">>;
let refusal: KubeError | undefined;
let deps: Deps;

const kube = {
  find: async (path: string) => objects.get(path),
  list: async (path: string) => [...objects].filter(([key]) => key.startsWith(`${path}/`)).map(([, object]) => object),
  remove: async (path: string) => void objects.delete(path),
  async ensure(collection: string, object: Manifest) {
    if (refusal) throw refusal;
    const path = `${collection}/${object.metadata.name}`;
    objects.set(path, objects.get(path) ?? object);
  },
};

beforeEach(async () => {
  dir = await mkdtemp(join(tmpdir(), "trialrun-advance-"));
  [now, objects, refusal] = [0, new Map(), undefined];
  const status = {
    attempt: 1,
    startTime: new Date(0).toISOString(),
    headSha,
    baseSha,
    namespace: namespaceName(someRun(), 1),
  };
  run = someRun({}, { ...status, inputsDigest: inputsDigestOf(someRun()) });
  const parts = {
    settings: someSettings(),
    store: new Store(dir),
    signer: new Signer(randomBytes(32)),
    log: pino({ enabled: false }),
  };
  deps = { ...parts, kube, operatorAddress: "10.96.0.7", redactor: new Redactor(), now: () => now } as unknown as Deps;
});
afterEach(() => rm(dir, { recursive: true }));

const admission = { standingOf: () => "granted" };
const pass = () => advance(beginPass(run, deps, admission));
const files = () => deps.store.attempt({ uid, attempt: 1 });
const podNames = () => [...objects.values()].filter(({ kind }) => kind === "Pod").map(({ metadata }) => metadata.name);
const pathOf = (pod: string) => [...objects.keys()].find((path) => path.includes(`/pods/${pod}`)) ?? "";
const setStatus = (pod: string, status: V1PodStatus) => Object.assign(objects.get(pathOf(pod)) ?? {}, { status });
const setReady = (pod: string, podIP: string) =>
  setStatus(pod, { podIP, conditions: [{ type: "Ready", status: "True" }] });
const setState = (pod: string, name: string, state: V1ContainerState) =>
  setStatus(pod, { containerStatuses: [{ name, state, image: "app:1", imageID: "", ready: false, restartCount: 0 }] });
const submit = (report: Report) => files().submission.write({ report, receivedAt: now });
const endedAs = (reason: string, text = "") => ({ report: { reason, summary: expect.stringContaining(text) } });

async function bringUp() {
  await pass();
  setReady("gateway", "10.0.0.1");
  await pass();
  setReady("runner", "10.0.0.2");
  await files().side("head").write({ name: "head", instance: "aaa", request: someSideRequest() });
  await pass();
  setReady("head", "10.0.0.3");
  await pass();
}

const setStarted = (pod: string, podIP: string) =>
  setStatus(pod, { podIP, containerStatuses: [{ name: pod, state: { running: {} } }] });

test("the lockdown comes before the gateway, and the gateway is ready before the runner has a grant", async () => {
  await pass();
  setStatus("gateway", { podIP: "10.0.0.1" });
  await pass();
  expect([...objects.values()].at(-1)?.metadata.name).toBe("gateway");
  expect(podNames()).toEqual(["gateway"]);
  expect(await files().grant.exists()).toBe(false);
  setStarted("gateway", "10.0.0.1");
  await pass();
  expect(podNames()).toEqual(["gateway"]);
  setStatus("gateway", { podIP: "10.0.0.1", conditions: [{ type: "Ready", status: "True" }] });
  await pass();
  expect(podNames()).toEqual(["gateway", "runner"]);
});

/** Keeps each create under way until the next turn of the event loop, and lists those that were so together. */
function recordWaves(refuses = (_: Manifest): KubeError | undefined => undefined) {
  const waves: string[][] = [];
  let underWay = 0;
  async function ensure(collection: string, object: Manifest) {
    if (underWay++ === 0) waves.push([]);
    waves.at(-1)?.push(object.kind);
    await setImmediate();
    underWay--;
    const refused = refuses(object);
    if (refused) throw refused;
    await kube.ensure(collection, object);
  }
  deps.kube = { ...kube, ensure };
  return waves;
}

test("the lockdown is made at once, after the namespace and our rights in it", async () => {
  const waves = recordWaves();
  await pass();
  expect(waves.map((kinds) => [...new Set(kinds)])).toEqual([
    ["Namespace"],
    ["RoleBinding"],
    ["NetworkPolicy", "ResourceQuota", "LimitRange", "ServiceAccount", "Secret"],
    ["Pod"],
  ]);
});

test("no pod is made while one policy is refused", async () => {
  recordWaves(({ metadata }) => (metadata.name === "sides" ? new KubeError(403, "denied by a webhook") : undefined));
  expect(await pass()).toMatchObject(endedAs("SandboxRefused"));
  expect(podNames()).toEqual([]);
});

test.for([
  new KubeError(403, "status unknown for quota: sandbox"),
  new KubeError(409, 'Operation cannot be fulfilled on resourcequotas "sandbox"', "Conflict"),
])("a pod is asked for again within the pass after: $message", async (error) => {
  const errors = [error, error];
  recordWaves(({ kind }) => (kind === "Pod" ? errors.pop() : undefined));
  expect(await pass()).toMatchObject({ message: "Waiting for pod gateway." });
  expect(podNames()).toEqual(["gateway"]);
});

test("a side's pods are made at once, and those that exist are known although another call failed", async () => {
  await bringUp();
  const request = someSideRequest({ name: "db" }, { name: "web" });
  await files().side("base").write({ name: "base", instance: "bbb", request });
  const waves = recordWaves(({ metadata }) => (metadata.name.includes("db") ? new KubeError(500, "away") : undefined));
  await expect(pass()).rejects.toThrow("away");
  expect(waves).toEqual([["NetworkPolicy"], ["Pod", "Pod"]]);
  expect(await files().podNames.read()).toEqual(["gateway", "runner", "head-web-aaa0", "base-web-bbb1"]);
});

test.for(["base", "fix"])(
  "the runner gets no address of %s while its pod has started and is not ready",
  async (name) => {
    await bringUp();
    await files().side(name).write({ name, instance: "bbb", request: someSideRequest() });
    await pass();
    setStarted(name, "10.0.0.4");
    await pass();
    expect((await files().addresses.read())?.bbb).toBeUndefined();
  },
);

test("a side's address is given once its pod is ready, and removing the side is no loss", async () => {
  await bringUp();
  expect(await files().addresses.read()).toEqual({ aaa: { web: "10.0.0.3" } });
  await files().side("head").remove();
  await pass();
  expect(await pass()).toMatchObject({ kind: "waiting" });
  expect(podNames()).toEqual(["gateway", "runner"]);
});

test("a lost pod is not made again: it voids the attempt, and a second loss is an Error", async () => {
  await bringUp();
  objects.delete(pathOf("head"));
  expect(await pass()).toEqual({ kind: "void", message: "Pod head-web-aaa0 was deleted." });
  expect(podNames()).toEqual(["gateway", "runner"]);
  run.status.restarts = 1;
  expect(await pass()).toMatchObject(endedAs("SandboxLost", "head-web-aaa0"));
});

test.for<[string, () => void]>([
  ["an eviction", () => setStatus("head", { phase: "Failed", reason: "Evicted" })],
  ["an undecided isolation check", () => setState("head", "isolation-check", { terminated: { exitCode: 43 } })],
  ["a runner that exits without a report", () => setState("runner", "runner", { terminated: { exitCode: 0 } })],
  [
    "a browser that runs out of memory",
    () => setState("runner", "browser", { terminated: { exitCode: 137, reason: "OOMKilled" } }),
  ],
  ["a deleted namespace", () => objects.clear()],
])("%s voids the attempt", async ([, happen]) => {
  await bringUp();
  happen();
  expect(await pass()).toMatchObject({ kind: "void" });
});

describe.for(["agent-1", "fix"])("the dispensable side %s", (side) => {
  const ask = (instance: string) =>
    files().side(side).write({ name: side, instance, request: someSideRequest(), askedAt: now });
  const failure = async () => (await files().sideFailures.read())?.bbb;
  const needed = ["gateway", "runner", "head-web-aaa0"];
  async function bringUpBeside() {
    await bringUp();
    await ask("bbb");
    await pass();
  }

  test.for<[string, () => void]>([
    ["was deleted", () => objects.delete(pathOf(side))],
    ["Evicted", () => setStatus(side, { phase: "Failed", reason: "Evicted" })],
    ["more than its 1Gi", () => setState(side, "service", { terminated: { exitCode: 137, reason: "OOMKilled" } })],
    ["ended early", () => setState(side, "service", { terminated: { exitCode: 0 } })],
    ["code 43", () => setState(side, "isolation-check", { terminated: { exitCode: 43 } })],
    ["could not be pulled", () => setState(side, "service", { waiting: { reason: "ErrImagePull" } })],
    ["not ready after", () => (now = 301_000)],
    [
      "Insufficient memory",
      () => {
        setStatus(side, { conditions: [{ type: "PodScheduled", status: "False", message: "Insufficient memory" }] });
        now = 91_000;
      },
    ],
  ])("fails alone, and its place can be used again: %s", async ([why, happen]) => {
    await bringUpBeside();
    happen();
    expect([await pass(), await pass()]).toMatchObject([{ kind: "waiting" }, { kind: "waiting" }]);
    expect(await failure()).toContain(why);
    expect(podNames()).toEqual(needed);

    await ask("ccc");
    await pass();
    setReady(side, "10.0.0.4");
    await pass();
    expect(await files().addresses.read()).toEqual({ aaa: { web: "10.0.0.3" }, ccc: { web: "10.0.0.4" } });
  });

  test.for(["exceeded quota: sandbox", "denied by a webhook"])("fails alone at the refusal %s", async (message) => {
    await bringUp();
    refusal = new KubeError(403, message);
    await ask("bbb");
    expect(await pass()).toMatchObject({ kind: "waiting" });
    expect(await failure()).toContain(message);
  });

  test("waits for the quota that a removed pod still holds", async () => {
    await bringUpBeside();
    refusal = new KubeError(403, "exceeded quota: sandbox");
    await ask("ccc");
    expect(await pass()).toMatchObject({ kind: "waiting", recheckMs: 1000 });
    refusal = undefined;
    await pass();
    expect(podNames()).toEqual([...needed, `${side}-web-ccc0`]);
  });

  test("is never blamed for the loss of the sandbox", async () => {
    await bringUpBeside();
    setState(side, "service", { terminated: { exitCode: 137, reason: "OOMKilled" } });
    await submit(emptyReport("SandboxLost", "Head went away"));
    now = 60_000;
    expect(await pass()).toEqual({ kind: "void", message: "Head went away" });
  });

  test("still shows that the cluster enforces no policy", async () => {
    await bringUpBeside();
    setState(side, "isolation-check", { terminated: { exitCode: 42 } });
    expect(await pass()).toMatchObject(endedAs("IsolationNotEnforced"));
  });

  test("goes at the verdict, while head is kept", async () => {
    await bringUpBeside();
    await files().progress.write({ message: "Head is kept", preview: [{ service: "web", port: 3000 }] });
    await submit(failedReport());
    expect(await pass()).toMatchObject({ report: { verdict: "Failed" } });
    expect(podNames()).toEqual(needed);
  });
});

test("the grant has the description that was pinned, and the deadline", async () => {
  await files().create();
  await deps.store.description(uid).write("Keep the cart");
  await bringUp();
  expect(await files().grant.read()).toMatchObject({ description: "Keep the cart", deadline: 20 * 60_000 });
});

test("the report says why a model was withheld", async () => {
  deps.settings.model = someModel();
  await bringUp();
  await submit(failedReport());
  expect(await pass()).toMatchObject({ report: { notes: [{ text: expect.stringContaining("model.forks is off") }] } });
});

test("a pass that is repeated, since its status could not be written, gives the same report", async () => {
  deps.settings.model = someModel();
  await bringUp();
  await submit(failedReport());
  expect(await pass()).toEqual(await pass());
});

test("an upload is taken while the run is queued, and awaited only once it has a place", async () => {
  const { namespace } = run.status;
  const trees = { headTree: headSha, baseTree: baseSha };
  run.spec.upload = trees;
  Object.assign(run.status, { namespace: undefined, inputsDigest: inputsDigestOf(run) });
  const queued = beginPass(run, deps, { standingOf: () => ({ position: 3, limit: "maxRuns" }) });
  expect(await advance(queued)).toMatchObject({ kind: "queued" });
  expect(await files().wantedUpload.read()).toMatchObject({ trees });
  expect(await pass()).toEqual({ kind: "placed" });
  run.status.namespace = namespace;
  expect(await pass()).toMatchObject({ message: "Waiting for the upload." });
});

test("a failed isolation check outweighs any report", async () => {
  await bringUp();
  setState("head", "isolation-check", { terminated: { exitCode: 42, message: "noise\nReached the canary.\n" } });
  await submit(emptyReport("NothingBroke", "Fine"));
  expect(await pass()).toMatchObject(endedAs("IsolationNotEnforced", "Reached the canary."));
});

test("when the runner says that it lost a side, the kubelet gets time to say why", async () => {
  await bringUp();
  await submit(emptyReport("SandboxLost", "The side went away"));
  setState("runner", "runner", { terminated: { exitCode: 0 } });
  expect(await pass()).toMatchObject({ kind: "waiting" });
  now = 60_000;
  expect(await pass()).toEqual({ kind: "void", message: "The side went away" });
  setState("head", "service", { terminated: { exitCode: 137, reason: "OOMKilled" } });
  expect(await pass()).toMatchObject(endedAs("SideOutOfMemory", "1Gi"));
});

test("a report counts after the deadline, but cannot claim another head or keep a secret", async () => {
  await bringUp();
  deps.redactor.add("ghp_secret_token");
  await submit({ ...failedReport(), head: { sha: "c".repeat(40) }, summary: "saw ghp_secret_token" });
  now = 3_600_000;
  const kept = { verdict: "Failed", head: { sha: headSha }, summary: "saw [redacted]" };
  expect(await pass()).toMatchObject({ report: kept });
  expect(await files().report.read()).toMatchObject(kept);
});

test.for([
  ['User "x" cannot create resource "networkpolicies"', { kind: "waiting" }],
  ["exceeded quota: sandbox", endedAs("ResourcesNotAllowed")],
  ['pod rejected: RuntimeClass "gvisor" not found', endedAs("SandboxRefused", "gvisor")],
] as const)("the refusal %s", async ([message, outcome]) => {
  refusal = new KubeError(403, message);
  expect(await pass()).toMatchObject(outcome);
});

test("a namespace of the same name that the run did not make is left alone", async () => {
  const { namespace } = beginPass(run, deps, admission).sandbox;
  objects.set(`/api/v1/namespaces/${namespace}`, {
    apiVersion: "v1",
    kind: "Namespace",
    metadata: { name: namespace, labels: {} },
  });
  expect(await pass()).toMatchObject(endedAs("SandboxRefused"));
  expect(objects.size).toBe(1);
});

test("a change of head or the rerun annotation supersedes the attempt, and one of keepFor does not", async () => {
  run.spec.keepFor = "2h";
  expect(await pass()).toMatchObject({ kind: "waiting" });
  run.metadata.annotations = { [rerunAnnotation]: "1" };
  expect(await pass()).toMatchObject({ kind: "admitted" });
  run.metadata.annotations = {};
  run.spec.head = "other";
  expect(await pass()).toMatchObject({ kind: "admitted" });
});
