import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { startCli } from "../../support/project.ts";
import { clusterEnv, helm, kubectl } from "../harness/clients.ts";
import { waitUntil } from "../harness/wait.ts";
import { doctor, helmTest } from "../support/chart.ts";
import {
  chartDir,
  type Installation,
  install,
  operatorIsReady,
  operatorNamespace,
  release,
} from "../support/installation.ts";

let installation: Installation;
beforeAll(async () => {
  installation = await install();
});
afterAll(() => installation.close());

const scratchNamespaces = ["get", "namespaces", "-l", "app.kubernetes.io/managed-by=trialrun-doctor", "-o", "name"];
afterEach(async () => {
  expect(await kubectl(scratchNamespaces)).toBe("");
  expect(await kubectl(["get", "pods,networkpolicies", "-n", operatorNamespace, "-o", "name"])).not.toContain("-test-");
});

const helmTestFailure = () => helmTest().then(expect.unreachable, ({ message }) => message);
/** Where the chart is not installed. */
const elsewhere = ["--namespace", "default"];

test("with enforcement off, doctor and helm test both fail", async () => {
  onTestFinished(() => installation.cluster.setEnforcement(true));
  await installation.cluster.setEnforcement(false);
  const [{ exitCode, checks }, failure] = await Promise.all([doctor(), helmTestFailure()]);
  expect(checks["network-policy"]).toMatchObject({
    status: "failure",
    seen: expect.stringContaining("egress and ingress rules are not enforced"),
  });
  expect(exitCode).toBe(1);
  expect(failure).toContain("reached a port that its NetworkPolicy forbids");
});

test("with the operator down, doctor and helm test both fail", async () => {
  const scale = (replicas) =>
    kubectl(["scale", "deployment", release, "-n", operatorNamespace, `--replicas=${replicas}`]);
  onTestFinished(() => scale(1).then(operatorIsReady));
  await scale(0);
  await waitUntil(
    "its pod is gone",
    async () => !(await kubectl(["get", "pods", "-n", operatorNamespace, "-o", "name"])),
  );
  const [{ exitCode, checks }, failure] = await Promise.all([doctor(), helmTestFailure()]);
  expect(checks).toMatchObject({ operator: { status: "failure" }, "network-policy": { status: "ok" } });
  expect(exitCode).toBe(1);
  expect(failure).toContain("The operator does not answer");
});

test("before installing, doctor decides only with an image that runs", async () => {
  const { toolchain, missing } = installation.cluster.images;
  const [without, unpullable, given] = await Promise.all(
    [[], ["--image", missing], ["--image", toolchain]].map((image) => doctor([...elsewhere, ...image])),
  );
  expect(without.checks["network-policy"]).toMatchObject({
    status: "undecided",
    cure: expect.stringContaining("--image"),
  });
  expect(unpullable.checks["network-policy"]).toMatchObject({
    status: "undecided",
    seen: expect.stringContaining("Image"),
  });
  expect(given.checks).toMatchObject({
    operator: { status: "warning" },
    rights: { status: "ok", seen: expect.stringContaining("install") },
    storage: { status: "ok", seen: expect.stringContaining("default StorageClass") },
    "network-policy": { status: "ok" },
  });
  expect([without.exitCode, unpullable.exitCode, given.exitCode]).toEqual([2, 2, 0]);
});

test("for a user with no rights, doctor says what it cannot tell", async () => {
  await kubectl(["create", "serviceaccount", "visitor", "-n", "default"]);
  onTestFinished(() => kubectl(["delete", "serviceaccount", "visitor", "-n", "default"]));
  const config = parse(await readFile(clusterEnv.KUBECONFIG, "utf8"));
  config.users[0].user = { token: await kubectl(["create", "token", "visitor", "-n", "default"]) };
  const KUBECONFIG = join(installation.scratchDir, "visitor.json");
  await writeFile(KUBECONFIG, JSON.stringify(config));

  const { exitCode, checks } = await doctor([], { KUBECONFIG });
  expect(checks).toMatchObject({
    version: { status: "ok" },
    rights: { status: "warning", seen: expect.stringContaining("create clusterroles") },
    operator: { status: "undecided", cure: expect.stringContaining("--namespace") },
    "pod-security": { status: "undecided", cure: expect.stringContaining("a user who has that right") },
    "network-policy": { status: "undecided" },
  });
  expect(checks).not.toHaveProperty("clean-up");
  expect(exitCode).toBe(2);
});

test("doctor's namespace has no label of the operator's, and goes after Ctrl-C too", async () => {
  const { child } = await startCli(["doctor", "--cluster"], { env: clusterEnv });
  await waitUntil("the listener is made", async () =>
    Boolean(await kubectl(["get", "pods", "-A", "-l", "probe=listener"])),
  );
  const labels = await kubectl([...scratchNamespaces, "-o=jsonpath={.items[0].metadata.labels}"]);
  child.kill("SIGINT");
  expect(await child).toMatchObject({ exitCode: 3, stderr: "Error: The checks were stopped." });
  expect(JSON.parse(labels)["pod-security.kubernetes.io/enforce"]).toBe("restricted");
  expect(labels).not.toContain("trialrun.dev/");
  await waitUntil("the namespace is gone", async () => !(await kubectl(scratchNamespaces)));
});

test("doctor names a RuntimeClass and a pool that do not exist", async () => {
  const upgrade = (values) =>
    helm(["upgrade", release, chartDir, "-n", operatorNamespace, "--reuse-values", "--wait", `--set=${values}`]);
  onTestFinished(() => upgrade("sandbox.runtimeClassName=,sandbox.nodeSelector=null"));
  await upgrade("sandbox.runtimeClassName=absent,sandbox.nodeSelector.pool=nowhere");
  const { exitCode, checks } = await doctor();
  expect(checks).toMatchObject({
    classes: { status: "failure", seen: "There is no RuntimeClass absent." },
    nodes: { status: "failure", seen: expect.stringMatching(/pool=nowhere, kubernetes.io\/arch=/) },
    "network-policy": { status: "undecided" },
  });
  expect(exitCode).toBe(1);
});
