import type { Socket } from "node:net";
import type { Preview } from "../../crds/run-api.ts";
import { ports } from "../../crds/sandbox-pods.ts";
import { openTunnel } from "../../lib/sockets.ts";
import type { AttemptId } from "../run/attempt-id.ts";
import type { Signer } from "../signer.ts";
import type { Store } from "../store/store.ts";

export interface KeptHead {
  ports: Preview;
  /** `target` is HOST:PORT, as head's browser would name it. */
  connect(target: string): Promise<Socket | undefined>;
}

/** Nothing unless the attempt's head is up for people. */
export async function findKeptHead(
  { store, signer }: { store: Store; signer: Signer },
  id: AttemptId,
): Promise<KeptHead | undefined> {
  const files = store.attempt(id);
  const [host, progress] = await Promise.all([files.runnerAddress.read(), files.progress.read()]);
  if (!host || !progress?.preview) return undefined;
  const headers = { authorization: `Bearer ${signer.previewToken(id)}` };
  return {
    ports: progress.preview,
    connect: (target) => openTunnel({ host, port: ports.preview }, headers, target).catch(() => undefined),
  };
}
