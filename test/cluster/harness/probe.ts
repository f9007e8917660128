import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { apply, kubectl } from "./clients.ts";

export interface Endpoint {
  host: string;
  port: number;
}

export interface Probe {
  reaches(endpoint: Endpoint): Promise<boolean>;
  /** Runs a command in the pod and returns its standard output. */
  exec(...command: string[]): Promise<string>;
}

// It answers on standard output, so that a failure of kubectl itself is never taken for a blocked connection.
const dial = `
  const answer = (text) => () => { console.log(text); process.exit(); };
  net.connect({ host: process.argv[1], port: process.argv[2], timeout: 2000 })
    .on("connect", answer("open")).on("error", answer("blocked")).on("timeout", answer("blocked"));`;

/** Starts an idle pod from which connections can be tried, or finds the one that the namespace already has. */
export async function startProbe(namespace: string, image: string, egress: "open" | "denied"): Promise<Probe> {
  await apply({ apiVersion: "v1", kind: "Namespace", metadata: { name: namespace } });
  if (egress === "denied") {
    await apply({
      apiVersion: "networking.k8s.io/v1",
      kind: "NetworkPolicy",
      metadata: { name: "deny-all", namespace },
      spec: { podSelector: {}, policyTypes: ["Ingress", "Egress"] },
    });
  }
  await kubectl(["wait", "-n", namespace, "--for=create", "serviceaccount/default", "--timeout=120s"]);
  await apply({
    apiVersion: "v1",
    kind: "Pod",
    metadata: { name: "probe", namespace },
    spec: {
      terminationGracePeriodSeconds: 1,
      securityContext: { runAsUser: 1000, runAsGroup: 1000 },
      containers: [{ name: "probe", image, command: ["sleep", "infinity"] }],
    },
  });
  await kubectl(["wait", "-n", namespace, "--for=condition=Ready", "pod/probe", "--timeout=180s"]);

  const exec = (...command: string[]) => kubectl(["exec", "-n", namespace, "probe", "--", ...command]);
  return { exec, reaches: async ({ host, port }) => (await exec("node", "-e", dial, host, `${port}`)) === "open" };
}

/** Something on this machine for a probe to reach. */
export async function listenOn(host: string): Promise<Endpoint & { close(): void }> {
  const server = createServer((socket) => socket.destroy());
  await once(server.listen(0, host), "listening");
  return { host, port: (server.address() as AddressInfo).port, close: () => server.close() };
}
