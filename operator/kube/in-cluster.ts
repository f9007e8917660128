import { readFile } from "node:fs/promises";
import { isIPv6 } from "node:net";
import { requiredEnv } from "../../crds/sandbox-pods.ts";
import type { KubeAccess } from "./client.ts";

const mounted = "/var/run/secrets/kubernetes.io/serviceaccount";

/** The pod's service account. @kubernetes/client-node would read the same two files, at the cost of 60 MB of memory. */
export async function inCluster(): Promise<KubeAccess> {
  const host = requiredEnv("KUBERNETES_SERVICE_HOST");
  return {
    server: `https://${isIPv6(host) ? `[${host}]` : host}:${requiredEnv("KUBERNETES_SERVICE_PORT")}`,
    tls: { ca: await readFile(`${mounted}/ca.crt`) },
    token: async () => (await readFile(`${mounted}/token`, "utf8")).trim(),
  };
}
