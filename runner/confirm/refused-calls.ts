import { cdnHosts } from "../gateway/cdn-urls.ts";
import type { Call } from "../gateway/protocol.ts";

const refusals = new Set<Call["outcome"]>(["unmocked", "download-refused", "certificate-refused"]);

/** Calls that got nothing of use. A name that was looked up and never spoken to over HTTP is one: a database, say. */
export function refusedCalls(calls: Call[]): Call[] {
  const spokenTo = new Set(
    calls.filter(({ outcome }) => outcome !== "looked-up").map(({ host }) => host.replace(/:\d+$/, "")),
  );
  // SMTP does not tell the server's name, so the lookup just before a mail is taken for it.
  for (const [index, { outcome }] of calls.entries()) {
    const lookup = outcome === "mailed" && calls.slice(0, index).findLast((call) => call.outcome === "looked-up");
    if (lookup) spokenTo.add(lookup.host);
  }
  const isOutsideName = (host: string) => host.includes(".") && !host.endsWith(".arpa");
  return calls.filter(({ outcome, host }) =>
    outcome === "looked-up" ? isOutsideName(host) && !spokenTo.has(host) : refusals.has(outcome),
  );
}

/**
 * A refusal of ours that may be the real cause of head's failure: one that a server met in the failing step, or one
 * from a host that base did without.
 */
export function excusingCall(head: { all: Call[]; inFailingStep: Call[] }, baseCalls: Call[]): Call | undefined {
  // Of a CDN we may have one file and not another.
  const placeOf = ({ host, request }: Call) => (cdnHosts.includes(host) ? `${host} ${request}` : host);
  const basePlaces = new Set(refusedCalls(baseCalls).map(placeOf));
  return refusedCalls(head.all).findLast(
    (call) => !basePlaces.has(placeOf(call)) || (call.from === "server" && head.inFailingStep.includes(call)),
  );
}

/** Follows the host's name in a report. */
export function describeRefusal({ outcome, request, detail }: Call): string {
  if (outcome === "unmocked") return `no mock answers ${request.replace(/\?.*/, "")}; add one under mocks:`;
  if (outcome === "download-refused") return `a download was refused: ${detail}`;
  if (outcome === "certificate-refused")
    return "its client refuses the sandbox's certificate; give it the CA in $SSL_CERT_FILE, or an http:// address";
  return "it was looked up, but only HTTP, HTTPS and SMTP on their usual ports are mocked";
}
