import { readFile } from "node:fs/promises";
import { parse } from "yaml";
import type { KubeAccess } from "../../../operator/kube/client.ts";
import { kubeconfig } from "./paths.ts";

/** The test cluster's administrator, for the operator's own client. */
export async function adminAccess(): Promise<KubeAccess> {
  const { clusters, users } = parse(await readFile(kubeconfig, "utf8"));
  const [{ cluster }, { user }] = [clusters[0], users[0]];
  const [ca, cert, key] = [
    cluster["certificate-authority-data"],
    user["client-certificate-data"],
    user["client-key-data"],
  ].map((data) => Buffer.from(data, "base64"));
  return { server: cluster.server, tls: { ca, cert, key } };
}
