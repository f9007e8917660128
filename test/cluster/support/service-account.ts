import { hasCode, KubeClient } from "../../../operator/kube/client.ts";
import { adminAccess } from "../harness/access.ts";
import { kubectl } from "../harness/clients.ts";

/** A client with a real token of the service account, or without one, the administrator's. */
export async function connectAs(account?: { namespace: string; name: string }): Promise<KubeClient> {
  const admin = await adminAccess();
  if (!account) return new KubeClient(admin);
  const token = await kubectl(["create", "token", account.name, "-n", account.namespace]);
  return new KubeClient({ server: admin.server, tls: { ca: admin.tls?.ca }, token: async () => token });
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
