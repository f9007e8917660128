import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { missingFrom } from "./definitions.ts";
import { defaultSandbox } from "./installation.ts";
import { judgeApis, judgeNamespaces } from "./namespaces.ts";
import { judgePolicy } from "./network-policy.ts";
import { judgeNodes } from "./nodes.ts";
import { judgeClasses } from "./operator.ts";
import { amountOf } from "./quantity.ts";
import { judgeVersion, oldestKubernetes } from "./server.ts";

const chartFile = (name: string) =>
  parse(readFileSync(new URL(`../../../charts/trialrun/${name}`, import.meta.url), "utf8"));
const outcome = (status: string, seen: string) => ({ status, seen: expect.stringContaining(seen) });

test("what is assumed before installing is what the chart has", () => {
  expect(chartFile("values.yaml").sandbox).toMatchObject(defaultSandbox);
  expect(chartFile("Chart.yaml").kubeVersion).toBe(`>=${oldestKubernetes}-0`);
});

test.for([
  ["v1.29.0-gke.1", "ok"],
  ["v1.34.3+k3s1", "ok"],
  ["v1.28.15", "failure"],
  ["unknown", "undecided"],
])("the version %s gives %s", ([version, status]) => {
  expect(judgeVersion(version).status).toBe(status);
});

test.for([
  [{ open: 3, egress: 0, ingress: 0 }, "ok", "not after"],
  [{ open: 3, egress: 3, ingress: 0 }, "failure", "so egress rules"],
  [{ open: 3, egress: 0, ingress: 1 }, "failure", "so ingress rules"],
  [{ open: 0, egress: 0, ingress: 0 }, "undecided", "out of reach too"],
  [{ open: 2, egress: 0, ingress: 0 }, "undecided", "out of reach too"],
] as const)("connections of %j under a policy give %s", ([tally, status, seen]) => {
  expect(judgePolicy(tally)).toMatchObject(outcome(status, seen));
});

describe("nodes", () => {
  const node = (name, memory, taints = [], labels = { pool: "runs" }) => ({
    metadata: { name, labels },
    spec: { taints },
    status: { allocatable: { cpu: "2", memory } },
  });
  const judge = (nodes, wish = {}, taken = {}) =>
    judgeNodes(nodes, new Map(Object.entries(taken)), {
      nodeSelector: { pool: "runs" },
      tolerations: [],
      serviceMemory: "1Gi",
      ...wish,
    });
  const taint = { key: "sandbox", value: "yes", effect: "NoSchedule" };

  test("only those that the selector names count", () => {
    expect(judge([node("a", "8Gi", [], { pool: "web" })])).toMatchObject(outcome("failure", "pool=runs"));
  });

  test.for([
    [{ key: "sandbox", value: "yes" }, "ok"],
    [{ key: "sandbox", operator: "Exists", effect: "NoSchedule" }, "ok"],
    [{ operator: "Exists" }, "ok"],
    [{ key: "sandbox", value: "no" }, "failure"],
    [{ key: "other", operator: "Exists" }, "failure"],
    [{ key: "sandbox", operator: "Exists", effect: "NoExecute" }, "failure"],
  ])("with a taint, the toleration %j gives %s", ([toleration, status]) => {
    expect(judge([node("a", "8Gi", [taint])], { tolerations: [toleration] }).status).toBe(status);
  });

  test("a taint that is only a preference keeps nothing off", () => {
    expect(judge([node("a", "8Gi", [{ ...taint, effect: "PreferNoSchedule" }])]).status).toBe("ok");
  });

  test("a run may be spread over several, and a pod may not", () => {
    expect(judge([node("a", "1536Mi"), node("b", "1280Mi")])).toMatchObject(outcome("ok", "2.75Gi"));
    expect(judge(["a", "b", "c", "d"].map((name) => node(name, "900Mi")))).toMatchObject(
      outcome("failure", "too small"),
    );
  });

  test.for([
    { cpu: 0, memory: 2 * 2 ** 30 },
    { cpu: 1.6, memory: 0 },
  ])("one with %j taken is only a warning", (a) => {
    expect(judge([node("a", "4Gi")], {}, { a })).toMatchObject(outcome("warning", "too full"));
  });
});

test("quantities are read in each of Kubernetes' notations", () => {
  expect(["250m", "1.5", "129e6", "129M", "2Ki", "1Ti"].map((text) => amountOf(text))).toEqual([
    0.25,
    1.5,
    129e6,
    129e6,
    2048,
    2 ** 40,
  ]);
  expect(() => amountOf("1GB")).toThrow("no Kubernetes quantity");
});

test("a definition is older when it lacks a field or a choice, and not when it has more", () => {
  const older = { properties: { list: { items: { properties: { reason: { enum: ["A"] } } } } } };
  const newer = { properties: { list: { items: { properties: { reason: { enum: ["A", "B"] }, at: {} } } } } };
  expect(missingFrom(older, newer, "Run")).toEqual(["Run.list[].reason=B", "Run.list[].at"]);
  expect(missingFrom(newer, older, "Run")).toEqual([]);
});

test("a namespace is stuck only after a while, and what blocks it is named", () => {
  const conditions = [
    { type: "NamespaceFinalizersRemaining", status: "True", message: "acme.example/hold in 1 resource" },
    { type: "NamespaceContentRemaining", status: "False", message: "All content removed" },
  ];
  const all = [
    { metadata: { name: "live" } },
    { metadata: { name: "old", deletionTimestamp: new Date(0) }, status: { conditions } },
  ];
  expect(judgeNamespaces(all, 60_000).status).toBe("ok");
  expect(judgeNamespaces(all, 600_000)).toMatchObject(outcome("warning", "minutes: old (acme.example/hold"));
});

test("an aggregated API that is down is named", () => {
  const service = (name, status) => ({ metadata: { name }, status: { conditions: [{ type: "Available", status }] } });
  expect(judgeApis([service("v1.", "True"), service("v1beta1.metrics.k8s.io", "False")])).toMatchObject(
    outcome("warning", "Not available: v1beta1.metrics.k8s.io."),
  );
});

test("without a default StorageClass, the cure names those that exist", () => {
  expect(judgeClasses([{ metadata: { name: "fast" }, provisioner: "x" }])).toMatchObject({
    status: "warning",
    cure: "Set persistence.storageClassName to fast.",
  });
});
