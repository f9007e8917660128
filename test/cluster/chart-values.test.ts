import { cp } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { settingsSchema } from "../../operator/settings.ts";
import { temporaryFolder } from "../support/project.ts";
import { kubectl } from "./harness/clients.ts";
import { releasedChartDir, renderObjects } from "./support/chart.ts";
import { chartDir } from "./support/installation.ts";

const name = "ci-trialrun";
const ownPods = { matchLabels: { "app.kubernetes.io/name": "trialrun", "app.kubernetes.io/instance": "ci" } };
const settingsOf = (objects) => JSON.parse(objects[`ConfigMap/${name}`].data["settings.json"]);

test("with the released chart's defaults in place of its own, as under --reuse-values, it fills in the newer keys", async () => {
  const chart = join(await temporaryFolder(), "trialrun");
  await cp(chartDir, chart, { recursive: true });
  await cp(join(releasedChartDir, "values.yaml"), join(chart, "values.yaml"));
  const given = { "queue.maxRuns": 3, "networkPolicy.enabled": false };
  const [reused, fresh] = await Promise.all([renderObjects(given, chart), renderObjects(given)]);
  expect(reused).toEqual(fresh);
  expect(settingsOf(reused).queue).toMatchObject({ maxRuns: 3, maxRunsPerRepository: 10 });
  expect(reused).not.toHaveProperty([`NetworkPolicy/${name}`]);
});

test("a limit that is set to null stays removed", async () => {
  const { spec } = (await renderObjects({ "resources.limits": null }))[`Deployment/${name}`].spec.template;
  expect(spec.containers[0].resources).toEqual({ requests: { cpu: "100m", memory: "256Mi" } });
});

test("a platform team's options reach the operator's pod, and the API server takes them", async () => {
  const spread = { maxSkew: 1, topologyKey: "topology.kubernetes.io/zone", whenUnsatisfiable: "ScheduleAnyway" };
  const preference = { matchExpressions: [{ key: "pool", operator: "In", values: ["tools"] }] };
  const inSpec = {
    imagePullSecrets: [{ name: "pull" }],
    priorityClassName: "important",
    affinity: { nodeAffinity: { preferredDuringSchedulingIgnoredDuringExecution: [{ weight: 1, preference }] } },
    tolerations: [{ key: "tools", operator: "Exists", effect: "NoExecute", tolerationSeconds: 60 }],
  };
  const objects = await renderObjects({
    ...inSpec,
    topologySpreadConstraints: [spread],
    podLabels: { team: "42", "app.kubernetes.io/name": "other" },
    podAnnotations: { note: "two\nlines: {{ x }}" },
    serviceAccount: { annotations: { role: "evidence" } },
  });
  const deployment = objects[`Deployment/${name}`];
  expect(deployment.spec.template).toMatchObject({
    metadata: { labels: { team: "42", ...ownPods.matchLabels }, annotations: { note: "two\nlines: {{ x }}" } },
    spec: { ...inSpec, topologySpreadConstraints: [{ ...spread, labelSelector: ownPods }] },
  });
  expect(objects[`ServiceAccount/${name}`].metadata.annotations).toEqual({ role: "evidence" });
  const input = JSON.stringify({ ...deployment, metadata: { name } });
  await kubectl(["create", "-n", "default", "--dry-run=server", "--validate=strict", "-f", "-"], { input });
});

test("what keeps the operator's pods apart does not keep the uninstall hook from their nodes", async () => {
  const onNode = { labelSelector: ownPods, topologyKey: "kubernetes.io/hostname" };
  const objects = await renderObjects({
    affinity: { podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [onNode] } },
    imagePullSecrets: [{ name: "pull" }],
  });
  const { affinity, imagePullSecrets, volumes } = objects[`Job/${name}-stop`].spec.template.spec;
  expect(affinity).toEqual({});
  // The operator still has the claim, perhaps on another node.
  expect(volumes).toContainEqual({ name: "data", emptyDir: {} });
  expect(imagePullSecrets).toEqual([{ name: "pull" }]);
});

test("the Ingress for evidence has the host of publicUrl, and leads to the evidence port alone", async () => {
  const evidence = { publicUrl: "https://runs.acme.example:8443", ingress: { enabled: true, tlsSecret: "tls" } };
  const objects = await renderObjects({ evidence });
  const backend = { service: { name, port: { name: "evidence" } } };
  expect(objects[`Ingress/${name}-evidence`].spec).toEqual({
    tls: [{ hosts: ["runs.acme.example"], secretName: "tls" }],
    rules: [{ host: "runs.acme.example", http: { paths: [{ path: "/", pathType: "Prefix", backend }] } }],
  });
  expect(settingsSchema.parse(settingsOf(objects)).evidence.publicUrl).toBe(evidence.publicUrl);
});

test("the operator's policy admits everyone to the canary, so that it never blocks in a sandbox's place", async () => {
  const { ingress } = (await renderObjects())[`NetworkPolicy/${name}`].spec;
  const sandboxes = { namespaceSelector: { matchExpressions: [{ key: "trialrun.dev/run-uid", operator: "Exists" }] } };
  expect(ingress).toContainEqual({ from: [sandboxes], ports: [{ protocol: "TCP", port: 8081 }] });
  expect(ingress).toContainEqual({ ports: [{ protocol: "TCP", port: 8082 }] });
  expect(ingress).toContainEqual({ from: [{ podSelector: ownPods }] });
});

test("the ServiceMonitor selects the one Service with the metrics port, and the dashboard is in its ConfigMap", async () => {
  const objects = await renderObjects({
    monitoring: { serviceMonitor: { enabled: true }, dashboard: { enabled: true } },
  });
  const { selector, endpoints } = objects[`ServiceMonitor/${name}`].spec;
  const selected = Object.values(objects).filter(
    ({ kind, metadata }) =>
      kind === "Service" &&
      Object.entries(selector.matchLabels).every(([key, value]) => metadata.labels[key] === value),
  );
  expect(selected.map(({ spec }) => spec.ports)).toEqual([[{ name: endpoints[0].port, port: 8086 }]]);
  const { metadata, data } = objects[`ConfigMap/${name}-dashboard`];
  expect(metadata.labels.grafana_dashboard).toBe("1");
  expect(JSON.parse(data["trialrun.json"]).title).toBe("Trialrun");
});

test.for([
  [{ "resources.limits.memroy": "1Gi" }, "memroy"],
  [{ tolerations: [{ key: "a", efect: "NoSchedule" }] }, "efect"],
  [{ "networkPolicy.from.evidence": [{ podSelector: { matchLabel: {} } }] }, "matchLabel"],
  [{ "evidence.ingress.enabled": true }, "needs an evidence.publicUrl"],
  [{ evidence: { publicUrl: "https://acme.example/runs", ingress: { enabled: true } } }, "with no path"],
  [{ "monitoring.prometheusRule.enabled": true }, "needs monitoring.serviceMonitor.enabled"],
] as const)("the values %j are refused", async ([values, complaint]) => {
  await expect(renderObjects(values)).rejects.toMatchObject({ stderr: expect.stringContaining(complaint) });
});
