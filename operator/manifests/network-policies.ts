import { mailPorts, ports } from "../../crds/sandbox-pods.ts";
import { operatorPorts } from "../settings.ts";
import { labelKeys, type Manifest, metadataFor, type PodRole, type Sandbox } from "./sandbox.ts";

// Our own types: the library's spell `from` as `_from`. An empty list would match everything, so none may be empty.
type NonEmpty<T> = [T, ...T[]];
type Selector = { matchLabels?: Record<string, string> };
type Peer = { podSelector: Selector; namespaceSelector?: Selector };
type Port = { protocol: "TCP" | "UDP"; port: number };
interface Rules {
  ingress?: { from: NonEmpty<Peer>; ports?: NonEmpty<Port> }[];
  egress?: { to: NonEmpty<Peer>; ports?: NonEmpty<Port> }[];
}
export interface NetworkPolicy extends Manifest {
  spec: Rules & { podSelector: Selector; policyTypes: ["Ingress", "Egress"] };
}

const tcp = (port: number): Port => ({ protocol: "TCP", port });
const podsOf = (role: PodRole): Peer => ({ podSelector: { matchLabels: { [labelKeys.role]: role } } });
const [gateway, runner, sides] = [podsOf("gateway"), podsOf("runner"), podsOf("side")];

/** Both selectors in one peer: as two peers, either alone would do. */
const within = (namespace: string, pods: Peer): Peer => ({
  ...pods,
  namespaceSelector: { matchLabels: { "kubernetes.io/metadata.name": namespace } },
});

const gatewayPortsForRunner: NonEmpty<Port> = [tcp(ports.gatewayControl), tcp(ports.gatewayCheck)];
const gatewayPortsForSides: NonEmpty<Port> = [
  { protocol: "UDP", port: ports.dns },
  tcp(ports.dns),
  tcp(ports.http),
  tcp(ports.https),
  ...mailPorts.map(tcp),
  tcp(ports.gatewayCheck),
];

/** Deny everything, then the named exceptions. Nobody may reach the cluster's DNS. */
export function sandboxPolicies(sandbox: Sandbox): NetworkPolicy[] {
  const { namespace, podLabels } = sandbox.settings.operator;
  const operator = within(namespace, { podSelector: { matchLabels: podLabels } });
  return [
    policy(sandbox, "deny-all", { podSelector: {} }, {}),
    policy(sandbox, "gateway", gateway, {
      ingress: [
        { from: [sides], ports: gatewayPortsForSides },
        { from: [runner], ports: gatewayPortsForRunner },
      ],
      egress: [{ to: [operator], ports: [tcp(operatorPorts.runApi), tcp(operatorPorts.canary)] }],
    }),
    policy(sandbox, "runner", runner, {
      ingress: [{ from: [operator], ports: [tcp(ports.preview)] }],
      egress: [
        { to: [sides], ports: [tcp(ports.supervisor)] },
        { to: [gateway], ports: gatewayPortsForRunner },
        { to: [operator], ports: [tcp(operatorPorts.runApi)] },
      ],
    }),
    policy(sandbox, "sides", sides, {
      ingress: [{ from: [runner], ports: [tcp(ports.supervisor)] }],
      egress: [{ to: [gateway], ports: gatewayPortsForSides }],
    }),
  ];
}

/** A builder has the ways that a side has, across the two namespaces. */
export function builderPolicies(sandbox: Sandbox, builds: Sandbox): NetworkPolicy[] {
  const builders = within(builds.namespace, sides);
  return [
    policy(builds, "deny-all", { podSelector: {} }, {}),
    policy(builds, "builders", sides, {
      ingress: [{ from: [within(sandbox.namespace, runner)], ports: [tcp(ports.supervisor)] }],
      egress: [{ to: [within(sandbox.namespace, gateway)], ports: gatewayPortsForSides }],
    }),
    policy(sandbox, "gateway-from-builders", gateway, { ingress: [{ from: [builders], ports: gatewayPortsForSides }] }),
    policy(sandbox, "runner-to-builders", runner, { egress: [{ to: [builders], ports: [tcp(ports.supervisor)] }] }),
  ];
}

/** The services of one side reach each other on any port. */
export function withinSidePolicy(sandbox: Sandbox, side: string): NetworkPolicy {
  const own: Peer = { podSelector: { matchLabels: { [labelKeys.side]: side } } };
  return policy(sandbox, `within-${side}`, own, { ingress: [{ from: [own] }], egress: [{ to: [own] }] });
}

function policy(sandbox: Sandbox, name: string, { podSelector }: Peer, rules: Rules): NetworkPolicy {
  return {
    apiVersion: "networking.k8s.io/v1",
    kind: "NetworkPolicy",
    metadata: metadataFor(sandbox, name),
    spec: { podSelector, policyTypes: ["Ingress", "Egress"], ...rules },
  };
}
