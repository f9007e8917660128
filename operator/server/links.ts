// The addresses at which people reach the operator. Those of previews are in preview/address.ts.

import { refuseRepository } from "../policy.ts";
import { canonicalRepository } from "../repository.ts";
import type { AttemptId } from "../run/attempt-id.ts";
import { operatorPorts, type Settings } from "../settings.ts";
import type { Signer } from "../signer.ts";

export type Signing = { settings: Settings; signer: Signer };

export const reportFileName = "report.json";

export function publicBase({ operator: { service, namespace }, evidence }: Settings): string {
  return (evidence.publicUrl ?? `http://${service}.${namespace}.svc:${operatorPorts.evidence}`).replace(/\/$/, "");
}

/** For a link between our pages. It names no host, so it also works through a port-forward. */
export const linkTo = (settings: Settings, path: string): string => new URL(publicBase(settings) + path).pathname;

export const evidenceUrl = (deps: Signing, id: AttemptId, path: string) => `${signedUrl(deps, "evidence", id)}/${path}`;

export const signedUrl = ({ settings, signer }: Signing, purpose: "evidence" | "access", id: AttemptId): string =>
  `${publicBase(settings)}/${purpose}/${id.uid}/${id.attempt}/${signer.signature(purpose, id)}`;

/** For the status of a resource in `namespace`. Nothing unless policy lets that namespace run the repository. */
export function memoryUrl({ settings, signer }: Signing, namespace: string, repository: string): string | undefined {
  if (refuseRepository(settings.policy, namespace, repository)) return undefined;
  const subject = `${namespace}/${Buffer.from(canonicalRepository(repository)).toString("base64url")}`;
  return `${publicBase(settings)}/memory/${subject}/${signer.signature("memory", subject)}`;
}

export const runPagePath = (signer: Signer, uid: string): string => `/runs/${uid}/${signer.signature("run", uid)}`;

/**
 * The page that follows a run through all its attempts, from the queue on. It may go in a comment: it opens the log and
 * the evidence, but no private preview, memory or tunnel.
 */
export const runPageUrl = ({ settings, signer }: Signing, uid: string): string =>
  publicBase(settings) + runPagePath(signer, uid);
