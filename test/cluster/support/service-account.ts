import { KubeConfig } from "@kubernetes/client-node";
import { hasCode, KubeClient } from "../../../operator/kube/client.ts";
import { kubectl } from "../harness/clients.ts";
import { kubeconfig } from "../harness/paths.ts";

/** A client with a real token of the service account, or without one, the administrator's. */
export async function connectAs(account?: { namespace: string; name: string }): Promise<KubeClient> {
  const config = new KubeConfig();
  config.loadFromFile(kubeconfig);
  if (account) {
    const token = await kubectl(["create", "token", account.name, "-n", account.namespace]);
    config.users = config.users.map(({ name }) => ({ name, token }));
  }
  return KubeClient.connect(config);
}

/** "allowed", or the API server's reason for a 403. Any other failure throws. */
export const answerTo = (request: Promise<unknown>): Promise<string> =>
  request.then(
    () => "allowed",
    (error) => {
      if (!hasCode(error, 403)) throw error;
      return error.message;
    },
  );

/** The request passes through authorization and admission, and changes nothing. */
export const dryRun = (path: string): string => `${path}?dryRun=All`;
