import { publicBase } from "../server/public-base.ts";
import type { Settings } from "../settings.ts";
import type { Signer } from "../signer.ts";

export const runPagePath = (signer: Signer, uid: string): string => `/runs/${uid}/${signer.signature("run", uid)}`;

/**
 * The page that follows a run through all its attempts, from the queue on. It may go in a comment: it opens the log and
 * the evidence, but no private preview, memory or tunnel.
 */
export const runPageUrl = ({ settings, signer }: { settings: Settings; signer: Signer }, uid: string): string =>
  publicBase(settings) + runPagePath(signer, uid);
