import type { AttemptId } from "../attempt-id.ts";
import type { Settings } from "../settings.ts";
import type { Signer } from "../signer.ts";

/** Of the query parameter, and of the cookie that takes its place. */
export const keyName = "trialrun-key";

/** A private one carries its key. */
export function previewUrl(
  { settings: { previews }, signer }: { settings: Settings; signer: Signer },
  id: AttemptId,
): string | undefined {
  if (!previews.domain) return undefined;
  const key = previews.public ? "" : `?${keyName}=${signer.signature("preview", id)}`;
  return `${previews.scheme}://${id.uid}-${id.attempt}.${previews.domain}/${key}`;
}

export function attemptAt(host: string, { domain }: Settings["previews"]): AttemptId | undefined {
  const [, uid, attempt, rest] = /^([a-f0-9-]{36})-(\d{1,9})\.([^:]+)(:\d+)?$/.exec(host.toLowerCase()) ?? [];
  return uid && rest === domain ? { uid, attempt: Number(attempt) } : undefined;
}
