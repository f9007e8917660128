import type { V1Pod } from "@kubernetes/client-node";
import { z } from "zod";
import { parseJson } from "../../../lib/json.ts";
import { failure, type Outcome, ok, undecided } from "../check.ts";
import type { Cluster } from "./cluster.ts";
import { defaultSandbox } from "./installation.ts";
import { sandboxArchitecture } from "./nodes.ts";
import { awaitPod, probePod } from "./pods.ts";

/**
 * The listener's ports. The client's policy forbids `egress`, and the listener's forbids `ingress`. Both allow `open`,
 * which shows that a failed connection is the policy's doing, and not that of a dead listener or a broken network.
 */
const ports = { open: 8000, egress: 8001, ingress: 8002 };
type Way = keyof typeof ports;

/** How many of the client's last rounds each port answered in. */
const tallySchema = z.object({ open: z.int(), egress: z.int(), ingress: z.int() });
export type Tally = z.infer<typeof tallySchema>;
const rounds = 3;

const listener = `for (const port of ${JSON.stringify(Object.values(ports))}) net.createServer((socket) => socket.destroy()).listen(port);`;

/** A policy takes a moment to hold, so it goes on until it sees what is expected or has tried for 20 seconds. */
const client = `
const [host, ...expected] = process.argv.slice(1);
const ports = Object.entries(${JSON.stringify(ports)});
const dial = (port) => new Promise((resolve) => {
  const socket = net.connect({ host, port, timeout: 1000 });
  const end = (isOpen) => () => { socket.destroy(); resolve(isOpen); };
  socket.on("connect", end(true)).on("error", end(false)).on("timeout", end(false));
});
(async () => {
  const seen = [];
  for (const deadline = Date.now() + 20000; ; await new Promise((resolve) => setTimeout(resolve, 200))) {
    seen.push(await Promise.all(ports.map(([, port]) => dial(port))));
    const tally = ports.map(([way], index) => [way, seen.slice(-${rounds}).filter((round) => round[index]).length]);
    const isExpected = tally.every(([way, count]) => count === (expected.includes(way) ? ${rounds} : 0));
    if (seen.length < ${rounds} || !(isExpected || Date.now() > deadline)) continue;
    return fs.writeFileSync("/dev/termination-log", JSON.stringify(Object.fromEntries(tally)));
  }
})();`;

export async function networkPolicy(cluster: Cluster): Promise<Outcome> {
  const { api, scratch } = cluster;
  const installation = await cluster.installation();
  const image = cluster.image ?? installation?.operator.image;
  if (!image) {
    return undecided(
      "The chart is not installed, so there is no image to try a policy with.",
      "Name one that has node with --image, such as node:24-bookworm-slim.",
    );
  }

  // On the sandboxes' own nodes, since a network plugin may be missing from one pool.
  const { nodeSelector, tolerations, runtimeClassName } = installation?.sandbox ?? defaultSandbox;
  const architecture = await sandboxArchitecture(api, installation);
  const placement = {
    nodeSelector: { ...nodeSelector, ...architecture },
    tolerations,
    runtimeClassName: runtimeClassName || undefined,
  };
  const imagePullPolicy = cluster.image ? undefined : installation?.operator.imagePullPolicy;
  const namespace = await scratch.namespace();
  const pod = (name: string, script: string, args: string[], more = {}) =>
    probePod(namespace, name, { image, imagePullPolicy, command: ["node", "-e", script, ...args], ...more }, placement);

  const readinessProbe = { tcpSocket: { port: ports.open }, periodSeconds: 1 };
  const host = await awaitPod(api, pod("listener", listener, [], { readinessProbe }), addressOnceReady);
  const tryFrom = (name: string, expected: Way[]) => awaitPod(api, pod(name, client, [host, ...expected]), tallyOf);

  const control = await tryFrom("control", ["open", "egress", "ingress"]);
  if (Object.values(control).some((count) => count < rounds)) {
    return undecided(
      "Even with no policy, one pod does not reach another, so a blocked connection would prove nothing.",
      "Check the network plugin, and any policy that covers the whole cluster or each new namespace.",
    );
  }
  await api.create(policies(namespace));
  return judgePolicy(await tryFrom("client", ["open"]));
}

export function judgePolicy(tally: Tally): Outcome {
  const leaks = (["egress", "ingress"] as const).filter((way) => tally[way] > 0);
  if (leaks.length > 0) {
    return failure(
      `A pod reached another against a NetworkPolicy, so ${leaks.join(" and ")} rules are not enforced.`,
      "Install a network plugin that enforces NetworkPolicy, or turn that on in yours. No branch is safe to run here.",
    );
  }
  return tally.open === rounds
    ? ok("A pod reached another before a policy forbade it, and not after. Both egress and ingress rules hold")
    : undecided(
        "Under the policy, the port that it allows was out of reach too.",
        "Ask again. If it stays so, the network plugin does not honour the rules that allow traffic.",
      );
}

const addressOnceReady = ({ status }: V1Pod) => (status?.containerStatuses?.[0]?.ready ? status.podIP : undefined);

const tallyOf = ({ status }: V1Pod) =>
  tallySchema.safeParse(parseJson(status?.containerStatuses?.[0]?.state?.terminated?.message ?? "")).data;

/** As in a sandbox: deny everything, then the exceptions. */
function policies(namespace: string): object[] {
  const pods = (probe: string) => ({ podSelector: { matchLabels: { probe } } });
  const tcp = (...ways: Way[]) => ways.map((way) => ({ protocol: "TCP", port: ports[way] }));
  return Object.entries({
    "deny-all": { podSelector: {} },
    client: { ...pods("client"), egress: [{ to: [pods("listener")], ports: tcp("open", "ingress") }] },
    listener: { ...pods("listener"), ingress: [{ from: [pods("client")], ports: tcp("open", "egress") }] },
  }).map(([name, spec]) => ({
    apiVersion: "networking.k8s.io/v1",
    kind: "NetworkPolicy",
    metadata: { name, namespace },
    spec: { ...spec, policyTypes: ["Ingress", "Egress"] },
  }));
}
