import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { labelKeys, namespaceName, runAnnotation } from "../../operator/manifests/sandbox.ts";
import { apply, helm, kubectl } from "./harness/clients.ts";
import { waitUntil } from "./harness/wait.ts";
import { deleteAllRuns, install, operatorIsReady, operatorNamespace, release } from "./support/installation.ts";
import { metricLines } from "./support/operator.ts";
import { conditionIn, getJson, Run, sandboxesLeftBy, sandboxesOf } from "./support/runs.ts";
import { addTinyApp } from "./support/tiny-app.ts";

// The pool has no node, so a run holds its place at no cost until it times out.
const sandbox = {
  nodeSelector: { pool: "previews" },
  tolerations: [{ key: "previews", operator: "Exists", effect: "NoSchedule" }],
  priorityClassName: "trialrun-test-low",
};

let installation, tiny;

beforeAll(async () => {
  await apply({
    apiVersion: "scheduling.k8s.io/v1",
    kind: "PriorityClass",
    metadata: { name: sandbox.priorityClassName },
    value: -10,
  });
  installation = await install(() => ({ sandbox, queue: { maxRuns: 1, stuckAfter: "12s" } }));
  tiny = await addTinyApp(installation);
});
afterEach(deleteAllRuns);
afterAll(async () => {
  await kubectl(["delete", "priorityclass", sandbox.priorityClassName]);
  await installation.close();
});

const start = (name: string, spec = {}) =>
  Run.apply(name, { repository: tiny.url, head: "friendlier", base: "main", ...spec });
const hasPod = async (run: Run) => {
  await waitUntil("its pod waits for a node", async () => /pod gateway: /.test((await run.get()).status.message));
  return (await run.get()).status.namespace;
};
const scale = (replicas: number) =>
  kubectl(["scale", "-n", operatorNamespace, `deployment/${release}`, `--replicas=${replicas}`]);

test("a kept namespace holds its place, and one that is stuck gives it up and says why", async () => {
  const kept = await start("kept", { timeout: "5s", keepFor: "1h" });
  const { namespace, reason } = await kept.finished();
  expect(reason).toBe("TimedOut");
  expect((await getJson("pod/gateway", "-n", namespace)).spec).toMatchObject({
    nodeSelector: sandbox.nodeSelector,
    tolerations: expect.arrayContaining(sandbox.tolerations),
    priority: -10,
  });

  const next = await start("next", { head: undefined, base: undefined, pullRequest: 1 });
  expect((await next.waitFor("jsonpath={.status.queuePosition}=1")).message).toContain("queue.maxRuns is 1");
  const last = await start("last", { timeout: "4s" });
  await last.waitFor("jsonpath={.status.queuePosition}=2");
  expect(await sandboxesOf(await next.get())).toEqual([]);
  const comments = () =>
    installation.github
      .comments("acme/tiny", 1)
      .map(({ body }) => body)
      .join();
  await waitUntil("the comment tells of the queue", () => comments().includes("when a sandbox is free"));
  expect(await metricLines()).toEqual(
    expect.arrayContaining([
      "trialrun_queue_length 2",
      'trialrun_sandboxes{state="kept"} 1',
      'trialrun_verdicts_total{verdict="Error",reason="TimedOut"} 1',
    ]),
  );

  await apply({
    apiVersion: "v1",
    kind: "ConfigMap",
    metadata: { name: "held", namespace, finalizers: ["example.com/hold"] },
  });
  try {
    await kept.kubectl("patch", "--type=merge", '--patch={"spec":{"keepFor":"0s"}}');
    await hasPod(next);
    await waitUntil("status names what blocks it", async () =>
      conditionIn((await kept.get()).status, "SandboxStuck")?.message.includes("example.com/hold"),
    );
    await waitUntil("the comment says that it runs", () => comments().includes("is running"));
    // Its four seconds have long passed, and do not count.
    expect((await last.waitFor("jsonpath={.status.queuePosition}=1")).verdict).toBeUndefined();
  } finally {
    await kubectl([
      "patch",
      "-n",
      namespace,
      "configmap/held",
      "--type=merge",
      '--patch={"metadata":{"finalizers":null}}',
    ]);
  }
  await waitUntil("the condition has gone", async () => !conditionIn((await kept.get()).status, "SandboxStuck"));
});

test("the namespace of a run that went while the operator was down is swept, and an imitation is not", async () => {
  const run = await start("orphan");
  const namespace = await hasPod(run);
  const { uid } = (await run.get()).metadata;
  await scale(0);
  await waitUntil(
    "the operator is down",
    async () => !(await kubectl(["get", "pods", "-n", operatorNamespace, "-o", "name"])),
  );
  await run.kubectl("patch", "--type=merge", '--patch={"metadata":{"finalizers":null}}');
  await run.kubectl("delete");
  const name = namespaceName({ metadata: { name: "precious", uid } }, 1);
  await apply({
    apiVersion: "v1",
    kind: "Namespace",
    metadata: {
      name,
      labels: { [labelKeys.managedBy]: "trialrun", [labelKeys.runUid]: uid },
      annotations: { [runAnnotation]: "team/orphan" },
    },
  });
  await scale(1);
  await operatorIsReady();

  await kubectl(["wait", "--for=delete", `namespace/${namespace}`, "--timeout=300s"]);
  expect((await getJson(`namespace/${name}`)).status.phase).toBe("Active");
  await kubectl(["delete", "namespace", name, "--wait=false"]);
});

test("uninstalling ends the runs, closes their checks, leaves no namespace or finalizer, and keeps the definitions", async () => {
  const running = await start("running", { head: undefined, base: undefined, pullRequest: 2 });
  await hasPod(running);
  const queued = await start("queued");
  await queued.waitFor("jsonpath={.status.queuePosition}=1");

  await helm(["uninstall", release, "-n", operatorNamespace, "--wait"]);
  for (const run of [running, queued]) {
    const { metadata, status } = await run.get();
    expect(status).toMatchObject({ reason: "Interrupted", message: expect.stringContaining("uninstalled") });
    expect(metadata.finalizers).toBeUndefined();
    expect(await sandboxesLeftBy(run)).toEqual([]);
  }
  expect(installation.github.statuses("acme/tiny", tiny.headSha).at(-1).state).toBe("error");
  expect(
    await kubectl(["get", "deployments,jobs,roles,clusterroles", "-n", operatorNamespace, "-o", "name"]),
  ).not.toContain(release);
});
