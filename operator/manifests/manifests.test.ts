import { describe, expect, test } from "vitest";
import { podEnv, ports } from "../../crds/sandbox-pods.ts";
import { operatorPorts } from "../settings.ts";
import { someRun, someSandbox, someSettings, someSideRequest } from "../test-support.ts";
import { buildNamespace } from "./build-namespace.ts";
import { gatewayPod } from "./gateway-pod.ts";
import { type NetworkPolicy, sandboxPolicies, withinSidePolicy } from "./network-policies.ts";
import { isolationContainerName, type PodManifest } from "./pod.ts";
import { resourceQuota } from "./resource-quota.ts";
import { runnerPod } from "./runner-pod.ts";
import { namespaceName } from "./sandbox.ts";
import { sidePods } from "./side-pod.ts";

const dnsLabel = /^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$/;
const gatewayAddress = "10.244.0.5";
const sandbox = someSandbox();

const podsOfSide = (name: string, request = someSideRequest(), within = sandbox) => [
  ...sidePods(within, { name, instance: "abc123", request }, gatewayAddress).values(),
];
const allPods = (within = sandbox) => [
  gatewayPod(within, "digest"),
  runnerPod(within, gatewayAddress),
  ...podsOfSide("head", undefined, within),
];

test.for(["a", "a.b", `${"x".repeat(27)}.y`, "long.".repeat(50).concat("end")])(
  "a run named %s gets a valid namespace name",
  (name) => {
    const run = someRun();
    expect(namespaceName({ ...run, metadata: { ...run.metadata, name } }, 2 ** 31)).toMatch(dnsLabel);
  },
);

test("services with awkward names get valid and distinct pod names", () => {
  const pods = podsOfSide("head", someSideRequest(...["a_b", "a-b", "a_", "x".repeat(40)].map((name) => ({ name }))));
  for (const { metadata, spec } of pods) {
    expect(metadata.name).toMatch(dnsLabel);
    expect(spec.hostname).toMatch(dnsLabel);
  }
  expect(new Set(pods.map(({ metadata }) => metadata.name)).size).toBe(4);
});

test("only root gets capabilities, and a builder gets the administrator's image in a namespace with no secret", () => {
  const asUser = (uid: number) => someSideRequest({ container: { uid, gid: 0, mounts: [] } });
  const contextOf = (side: string, uid: number) =>
    podsOfSide(side, asUser(uid))[0]?.spec.containers[0]?.securityContext;
  expect(contextOf("head", 70)).toEqual({
    runAsUser: 70,
    runAsGroup: 0,
    allowPrivilegeEscalation: false,
    capabilities: { drop: ["ALL"] },
  });
  expect(contextOf("head", 0)?.capabilities?.add).toContain("SETUID");
  expect(contextOf("head", 0)?.capabilities?.add).not.toContain("NET_RAW");

  const [builder] = podsOfSide("build-head", asUser(70));
  expect(builder).toMatchObject({
    metadata: { namespace: `${sandbox.namespace}-build` },
    spec: {
      initContainers: [{ name: isolationContainerName }],
      containers: [{ image: sandbox.settings.builds.image }],
    },
  });
  expect(buildNamespace(sandbox).map(({ kind }) => kind)).not.toContain("Secret");
});

test("every pod is locked down, bounded and under the configured RuntimeClass", () => {
  const settings = someSettings({ sandbox: { ...sandbox.settings.sandbox, runtimeClassName: "gvisor" } });
  for (const { spec } of allPods(someSandbox(settings))) {
    expect(spec).toMatchObject({
      automountServiceAccountToken: false,
      enableServiceLinks: false,
      restartPolicy: "Never",
      dnsPolicy: "None",
      runtimeClassName: "gvisor",
      securityContext: { runAsNonRoot: true, seccompProfile: { type: "RuntimeDefault" } },
    });
    for (const container of [...(spec.initContainers ?? []), ...spec.containers]) {
      expect(container.securityContext).toMatchObject({
        allowPrivilegeEscalation: false,
        capabilities: { drop: ["ALL"] },
      });
      expect(container.resources?.limits).toEqual({ cpu: expect.any(String), memory: expect.any(String) });
    }
  }
});

test("only the runner and the gateway get a token, each its own", () => {
  const tokens = allPods()
    .flatMap(({ spec }) => [...(spec.initContainers ?? []), ...spec.containers])
    .flatMap(({ name, env = [] }) =>
      env.flatMap(({ valueFrom }) => (valueFrom?.secretKeyRef ? [`${name}: ${valueFrom.secretKeyRef.key}`] : [])),
    );
  expect(tokens).toEqual(["gateway: gateway", "runner: runner"]);
});

test("a pod that runs branch code starts with the isolation check, in our own image", () => {
  for (const { spec } of [runnerPod(sandbox, gatewayAddress), ...podsOfSide("head")]) {
    expect(spec.initContainers).toMatchObject([{ name: isolationContainerName, image: "trialrun:test" }]);
  }
});

test("a side knows no name server but the gateway, and both sides are the same size", () => {
  const [head, base] = ["head", "base"].map((name) => podsOfSide(name)[0]?.spec);
  expect(head?.dnsConfig).toEqual({ nameservers: [gatewayAddress] });
  expect(head).toEqual(base);
});

test.for(["agent-1", "fix"])("the side %s is as locked down as head", (name) => {
  const manifestsOf = (side: string) => JSON.stringify([podsOfSide(side), withinSidePolicy(sandbox, side)]);
  expect(manifestsOf(name)).toBe(manifestsOf("head").replaceAll("head", name));
});

test("the quota has room for the pods of as many sides as the administrator allows", () => {
  const podsFor = (maxSides: number) =>
    resourceQuota(someSandbox(someSettings({ policy: { maxSides } }))).spec?.hard?.pods;
  expect([podsFor(2), podsFor(5)]).toEqual(["42", "102"]);
});

test("an IPv6 address of the operator is bracketed", () => {
  const { env } = gatewayPod({ ...sandbox, operatorAddress: "fd00::7" }, "digest").spec.containers[0] ?? {};
  expect(env).toContainEqual({ name: podEnv.runApiUrl, value: "http://[fd00::7]:8081" });
});

describe("the network policies", () => {
  const policies = [...sandboxPolicies(sandbox), withinSidePolicy(sandbox, "head"), withinSidePolicy(sandbox, "base")];
  const labelsOf = (pod: PodManifest | undefined) => pod?.metadata.labels ?? {};
  const pods: Record<string, Record<string, string>> = {
    gateway: labelsOf(gatewayPod(sandbox, "digest")),
    runner: labelsOf(runnerPod(sandbox, gatewayAddress)),
    head: labelsOf(podsOfSide("head")[0]),
    base: labelsOf(podsOfSide("base")[0]),
    operator: sandbox.settings.operator.podLabels,
  };

  type Selector = NetworkPolicy["spec"]["podSelector"];
  const selects = ({ matchLabels = {} }: Selector, pod: string) =>
    Object.entries(matchLabels).every(([key, value]) => pods[pod]?.[key] === value);

  /** The ports on which `pod`'s policies allow traffic with `peer`. */
  function allowed(pod: string, direction: "ingress" | "egress", peer: string): string[] {
    const rules = policies
      .filter(({ spec }) => selects(spec.podSelector, pod))
      .flatMap(({ spec }) => [...(spec[direction] ?? [])]);
    return rules
      .filter((rule) => ("to" in rule ? rule.to : rule.from).some(({ podSelector }) => selects(podSelector, peer)))
      .flatMap(
        (rule) => rule.ports?.map(({ protocol, port }) => `${port}${protocol === "UDP" ? "/udp" : ""}`) ?? ["any"],
      );
  }

  test("let out only the named traffic", () => {
    const paths = ["gateway", "runner", "head"].flatMap((from) =>
      Object.keys(pods).map((to) => [`${from} -> ${to}`, allowed(from, "egress", to).join(" ")]),
    );
    expect(Object.fromEntries(paths.filter(([, open]) => open))).toEqual({
      "gateway -> operator": `${operatorPorts.runApi} ${operatorPorts.canary}`,
      "runner -> gateway": `${ports.gatewayControl} ${ports.gatewayCheck}`,
      "runner -> head": `${ports.supervisor}`,
      "runner -> base": `${ports.supervisor}`,
      "runner -> operator": `${operatorPorts.runApi}`,
      "head -> gateway": `53/udp 53 80 443 25 587 1025 2525 465 ${ports.gatewayCheck}`,
      "head -> head": "any",
    });
  });

  test("let in exactly what they let out", () => {
    const inside = ["gateway", "runner", "head", "base"];
    for (const from of inside) {
      for (const to of inside)
        expect(allowed(to, "ingress", from), `${from} -> ${to}`).toEqual(allowed(from, "egress", to));
    }
  });

  test("begin by denying both directions to every pod", () => {
    expect(policies[0]?.spec).toEqual({ podSelector: {}, policyTypes: ["Ingress", "Egress"] });
  });
});
