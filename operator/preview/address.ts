import type { AttemptId } from "../run/attempt-id.ts";
import type { Settings } from "../settings.ts";
import type { Signer } from "../signer.ts";

/** Of the query parameter, and of the cookie that takes its place. */
export const keyName = "trialrun-key";

export const previewOrigin = ({ scheme, domain }: Settings["previews"], { uid, attempt }: AttemptId): string =>
  `${scheme}://${uid}-${attempt}.${domain}`;

const needsKey = ({ previews, signOn }: Settings) => !previews.public && !signOn;

/** A private one carries its key, unless sign-on guards it. */
export function previewUrl(
  { settings, signer }: { settings: Settings; signer: Signer },
  id: AttemptId,
): string | undefined {
  if (!settings.previews.domain) return undefined;
  const key = needsKey(settings) ? `?${keyName}=${signer.signature("preview", id)}` : "";
  return `${previewOrigin(settings.previews, id)}/${key}`;
}

/** For a comment or a page. Nothing where the URL is itself the secret. */
export const shareablePreviewUrl = (settings: Settings, status: { previewUrl?: string }): string | undefined =>
  status.previewUrl && !needsKey(settings) ? new URL("/", status.previewUrl).href : undefined;

export function attemptAt(host: string, { domain }: Settings["previews"]): AttemptId | undefined {
  const [, uid, attempt, rest] = /^([a-f0-9-]{36})-(\d{1,9})\.([^:]+)(:\d+)?$/.exec(host.toLowerCase()) ?? [];
  return uid && rest === domain ? { uid, attempt: Number(attempt) } : undefined;
}
