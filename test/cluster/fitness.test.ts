import { afterAll, beforeAll, expect, test } from "vitest";
import { operatorPorts } from "../../operator/settings.ts";
import { kubectl } from "./harness/clients.ts";
import { startProbe } from "./harness/probe.ts";
import { waitUntil } from "./harness/wait.ts";
import { doctor, helmTest } from "./support/chart.ts";
import { type Installation, install, operatorNamespace, release, teamNamespace } from "./support/installation.ts";

// long/fitness.test.ts has the clusters that are not fit.
let installation: Installation;
beforeAll(async () => {
  const nobody = [{ podSelector: { matchLabels: { app: "ingress" } } }];
  installation = await install(() => ({ networkPolicy: { from: { evidence: nobody } } }));
});
afterAll(() => installation.close());

test.concurrent("doctor finds the installation, proves the network policy and leaves no namespace", async () => {
  const { exitCode, verdict, checks } = await doctor();
  expect(Object.values(checks).filter(({ status }) => status !== "ok")).toEqual([]);
  expect(checks["network-policy"].seen).toContain("and not after");
  expect({ exitCode, verdict }).toEqual({ exitCode: 0, verdict: "fit" });
  expect(await kubectl(["get", "namespaces", "-o", "name"])).not.toContain("trialrun-doctor");
});

test.concurrent("helm test passes, also where the evidence port is narrowed, and leaves nothing", async () => {
  expect((await helmTest()).match(/Phase:\s+Succeeded/g)).toHaveLength(4);
  expect(await kubectl(["get", "pods,networkpolicies", "-n", operatorNamespace, "-o", "name"])).not.toContain("-test-");
});

test.concurrent("a pod outside the sandboxes reaches neither the run API nor a narrowed port", async () => {
  const outsider = await startProbe(teamNamespace, installation.cluster.images.toolchain, "open");
  try {
    const slices = ["endpointslices", "-n", operatorNamespace, "-l", `kubernetes.io/service-name=${release}-metrics`];
    const host = await kubectl(["get", ...slices, "-o=jsonpath={.items[0].endpoints[0].addresses[0]}"]);
    await waitUntil("the control is reached", () => outsider.reaches({ host, port: operatorPorts.webhook }));
    const names = ["runApi", "canary", "evidence", "pull", "preview", "webhook", "metrics"] as const;
    const reached = await Promise.all(names.map((name) => outsider.reaches({ host, port: operatorPorts[name] })));
    expect(names.filter((_, index) => reached[index])).toEqual(["canary", "pull", "preview", "webhook", "metrics"]);
  } finally {
    await kubectl(["delete", "pod", "probe", "-n", teamNamespace, "--wait=false"]);
  }
});
