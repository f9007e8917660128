import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { rerunAnnotation, statusSchema } from "../../crds/pull-request-run.ts";
import { emptyReport } from "../../crds/report.ts";
import { fc } from "../../test/support/properties.ts";
import { Simulation } from "../../test/support/reconciler/simulation.ts";
import { objectPath } from "../kube/paths.ts";
import { keyOf } from "../kube/runs.ts";
import { labelKeys, runAnnotation } from "../manifests/sandbox.ts";
import { Postponed } from "../queue/backoff.ts";
import { attemptIdOf } from "../run/attempt-id.ts";
import { inputsDigestOf } from "../run/lifetime.ts";
import { conditionOf } from "../run/status.ts";
import { StoreUnavailable } from "../store/errors.ts";
import { Store } from "../store/store.ts";
import { failedReport, someRun, someSettings } from "../test-support.ts";

const queue = { maxRuns: 3, maxRunsPerRepository: 2, stuckAfter: "2m" };
const stuckMs = 120_000;
const which = fc.nat(5);

/** What users, kubelets, runners and the namespace controller do. */
const happening = fc.oneof(
  ...Object.entries({ apply: 5, start: 6, report: 3, terminate: 3, wait: 2, rerun: 2, delete: 1, strip: 1 }).map(
    ([kind, weight]) => ({ weight, arbitrary: fc.tuple(fc.constant(kind), which) }),
  ),
  fc.tuple(fc.constantFrom("keep", "killPod", "deleteNamespace", "imitate"), which),
);

const step = fc.oneof(
  { weight: 5, arbitrary: fc.record({ happen: happening }) },
  { weight: 5, arbitrary: fc.record({ pass: which }) },
  { weight: 4, arbitrary: fc.record({ rounds: fc.integer({ min: 1, max: 4 }) }) },
  { weight: 2, arbitrary: fc.record({ deliver: fc.constantFrom("Namespace", "PullRequestRun") }) },
  { weight: 2, arbitrary: fc.record({ pass: which, atCall: fc.nat(8), meanwhile: happening }) },
  {
    weight: 3,
    arbitrary: fc.record({ pass: which, atCall: fc.nat(8), fault: fc.constantFrom("refused", "unanswered", "killed") }),
  },
);

function stage(store) {
  const world = new Simulation({ store, settings: someSettings({ queue }) });
  const { cluster } = world;
  const problems = [];
  const [reported, verdicts, pods] = [new Map(), new Map(), new Set()];
  const attemptOf = (run) => `${run.metadata.uid}/${run.status.attempt}`;
  const pathOf = (index) => objectPath("PullRequestRun", { namespace: "team", name: `run-${index}` });
  const runs = () => cluster.all("PullRequestRun").map(([, run]) => run);
  const sandboxes = () => cluster.all("Namespace").filter(([, { metadata }]) => metadata.name.startsWith("trialrun-"));
  const podsOf = (run) => cluster.all("Pod").filter(([, { metadata }]) => metadata.namespace === run?.status.namespace);
  const filesOf = (run) => store.attempt(attemptIdOf(run));
  const pick = (list, index) => list[index % list.length] ?? [];
  const edit = (index, change) => {
    const run = structuredClone(cluster.objects.get(pathOf(index)));
    if (run) change(run);
    if (run) cluster.put(pathOf(index), run);
  };

  const happenings = {
    apply(index) {
      const spec = { repository: `https://git.example/acme/${index < 4 ? "busy" : "quiet"}`, head: "a", base: "b" };
      const run = someRun({ ...spec, pullRequest: undefined });
      const metadata = { namespace: "team", name: `run-${index}` };
      if (!cluster.objects.has(pathOf(index))) cluster.create(pathOf(index), { ...run, metadata });
    },
    rerun: (index) =>
      edit(index, (run) => (run.metadata.annotations = { [rerunAnnotation]: run.metadata.resourceVersion })),
    keep: (index) => edit(index, (run) => (run.spec.keepFor = "5m")),
    delete: (index) => cluster.delete(pathOf(index)),
    strip: (index) => cluster.objects.has(pathOf(index)) && cluster.erase(pathOf(index)),
    wait: (index) => (world.now += [1000, 11_000, 11_000, 60_000, 130_000, 1_300_000][index]),
    start() {
      for (const [, pod] of cluster.all("Pod"))
        pod.status = { podIP: "10.0.0.1", conditions: [{ type: "Ready", status: "True" }] };
      world.now += 10_000;
    },
    async report(index) {
      const run = cluster.objects.get(pathOf(index));
      const hasRunner = podsOf(run).some(([, pod]) => pod.metadata.name === "runner");
      if (!hasRunner || reported.has(attemptOf(run)) || !(await filesOf(run).grant.exists())) return;
      const report = reported.size % 2 ? failedReport() : emptyReport("NothingBroke", "Fine");
      reported.set(attemptOf(run), report.verdict);
      await filesOf(run).submission.write({ report, receivedAt: world.now });
      world.wake(keyOf(run));
    },
    async killPod(index) {
      const run = cluster.objects.get(pathOf(index));
      const [path, pod] = podsOf(run).at(-1) ?? [];
      if (pod && (await filesOf(run).podNames.read())?.includes(pod.metadata.name)) cluster.erase(path);
    },
    deleteNamespace: (index) => cluster.delete(pick(sandboxes(), index)[0]),
    terminate(index) {
      const [path] = pick(
        sandboxes().filter(([, { metadata }]) => metadata.deletionTimestamp),
        index,
      );
      for (const pod of pods) if (pod.startsWith(`${path}/`)) pods.delete(pod);
      if (path) cluster.erase(path);
    },
    imitate(index) {
      const uid = cluster.objects.get(pathOf(index))?.metadata.uid ?? someRun().metadata.uid;
      const metadata = {
        name: `precious-${index}`,
        labels: { [labelKeys.managedBy]: "trialrun", [labelKeys.runUid]: uid },
        annotations: { [runAnnotation]: `team/run-${index}` },
      };
      cluster.create(objectPath("Namespace", metadata), { kind: "Namespace", metadata });
    },
  };

  cluster.onRemove = ({ metadata }) =>
    metadata.name.startsWith("precious") && problems.push(`Deleted ${metadata.name}`);
  cluster.onCreate = ({ kind, metadata }) => {
    if (kind === "Pod") {
      const path = objectPath("Pod", metadata);
      if (pods.has(path)) problems.push(`Made ${path} twice`);
      if (!cluster.objects.has(objectPath("NetworkPolicy", { ...metadata, name: "deny-all" })))
        problems.push("A pod came before its policy");
      pods.add(path);
    }
    if (kind !== "Namespace") return;
    const taking = sandboxes().filter(
      ([, { metadata }]) => !(world.now - Date.parse(metadata.deletionTimestamp) > stuckMs),
    );
    const owners = taking.map(([, { metadata }]) =>
      runs().find((run) => run.metadata.uid === metadata.labels[labelKeys.runUid]),
    );
    if (taking.length > queue.maxRuns) problems.push(`${taking.length} sandboxes at once`);
    if (owners.filter((run) => run?.spec.repository.endsWith("busy")).length > queue.maxRunsPerRepository)
      problems.push("One repository has too many");
  };

  function checkStatuses() {
    for (const run of runs()) {
      const { verdict } = statusSchema.parse(run.status);
      expect(verdicts.get(attemptOf(run)) ?? verdict, "A verdict stays").toBe(verdict);
      if (verdict) expect(["Error", reported.get(attemptOf(run))], "A verdict is its own attempt's").toContain(verdict);
      verdicts.set(attemptOf(run), verdict);
    }
    expect(problems).toEqual([]);
  }

  async function pass(key, { atCall, fault, meanwhile } = {}) {
    let calls = 0;
    cluster.intercept = async (call) => {
      const isNow = calls++ === atCall;
      if (isNow && meanwhile) await happenings[meanwhile[0]](meanwhile[1]);
      if (isNow && fault === "unanswered") call();
      if ((isNow && fault) || (fault === "killed" && calls > atCall)) throw new Error("The connection was lost");
      return call();
    };
    const error = await world.pass(key);
    if (error && !error.code && !fault) throw error;
    if (fault === "killed") world.restart();
    checkStatuses();
  }

  async function round() {
    world.deliver();
    for (const key of world.dueKeys()) await pass(key);
  }

  async function take({ happen, deliver, rounds = 0, pass: index, ...trouble }) {
    if (happen) await happenings[happen[0]](happen[1]);
    if (deliver) world.deliver([deliver]);
    for (let done = 0; done < rounds; done++) await round();
    const keys = world.dueKeys();
    if (index !== undefined && keys.length > 0) await pass(keys[index % keys.length], trouble);
  }

  /** All goes well from here on. Only what the reconciler has asked for wakes it. */
  async function settle() {
    const isQuiet = () => world.due.size === 0 && cluster.events.length === 0 && sandboxes().length === 0;
    for (let rounds = 0; rounds < 300 && !(rounds > 0 && isQuiet()); rounds++) {
      await round();
      for (const kind of ["start", "report", "terminate"])
        for (let index = 0; index < 6; index++) if (kind !== "start" || index === 0) await happenings[kind](index);
    }
  }

  return { world, take, settle, round, runs, sandboxes, filesOf };
}

test("in any order of events, failed calls and restarts, limits hold, and each run ends with its own verdict and leaves nothing", async () => {
  const property = fc.asyncProperty(fc.array(step, { maxLength: 120, size: "max" }), async (steps) => {
    const dir = await mkdtemp(join(tmpdir(), "trialrun-reconciler-"));
    const { world, take, settle, round, runs, sandboxes, filesOf } = stage(new Store(dir));
    try {
      for (const each of steps) await take(each);
      await settle();

      expect(sandboxes()).toEqual([]);
      for (const run of runs()) {
        expect(run.status, run.status.message).toMatchObject({ phase: "Finished" });
        expect(run.status.conditions.map(({ type }) => type)).not.toContain("SandboxStuck");
        expect(run.metadata.finalizers ?? []).toEqual([]);
        expect(await filesOf(run).grant.exists()).toBe(false);
      }
      const { writes } = world.cluster;
      world.restart();
      await round();
      expect(world.cluster.writes, "A restart at rest writes nothing").toBe(writes);
    } finally {
      await world.stop();
      await rm(dir, { recursive: true });
    }
  });
  await fc.assert(property);
});

async function newStage() {
  const dir = await mkdtemp(join(tmpdir(), "trialrun-reconciler-"));
  const store = new Store(dir);
  const staged = stage(store);
  onTestFinished(async () => {
    await staged.world.stop();
    await rm(dir, { recursive: true });
  });
  return { ...staged, store };
}

test("a run that waits out GitHub's rate limit gives up its place when its namespace has gone", async () => {
  const { world, take, runs } = await newStage();
  for (const index of [0, 1, 2]) await take({ happen: ["apply", index], rounds: 6 });
  expect(runs()[2].status.queuePosition).toBe(1);

  await take({ happen: ["rerun", 0], rounds: 1 });
  vi.spyOn(world.git, "resolve").mockRejectedValue(new Postponed("GitHub's rate limit is reached.", 3_600_000));
  world.deliver();
  expect(await world.pass("team/run-0")).toBeInstanceOf(Postponed);
  await take({ happen: ["terminate", 0], deliver: "Namespace" });
  for (let passes = 0; passes < 2; passes++) for (const key of world.dueKeys()) await world.pass(key);
  expect(runs()[2].status.phase).toBe("Provisioning");
});

test("while the store is away, a finished run's status still says why its verdict was not posted", async () => {
  const { world, take, settle, runs, filesOf, store } = await newStage();
  await take({ happen: ["apply", 0] });
  await settle();
  const [run] = runs();
  run.spec.pullRequest = 7;
  run.status.inputsDigest = inputsDigestOf(run);
  await filesOf(run).publication.write({ stage: "verdict", failure: { message: "Locked", willRetry: false } });
  await world.pass(keyOf(run));
  const { status } = runs()[0];
  expect(conditionOf(status, "Published")).toMatchObject({ reason: "Refused" });

  vi.spyOn(store.blobs, "read").mockRejectedValue(new StoreUnavailable("The bucket is unavailable"));
  expect(await world.pass(keyOf(run))).toBeInstanceOf(StoreUnavailable);
  expect(runs()[0].status).toEqual(status);
});
