import { setTimeout as sleep } from "node:timers/promises";
import { DownloadRefused } from "../../lib/outbound.ts";
import { messageOf } from "../../lib/text.ts";
import { carriedDecoys } from "./carried-decoys.ts";
import type { Cdn } from "./cdn.ts";
import type { DownloadRules, Relay } from "./download-rules.ts";
import type { OidcProvider } from "./mocks/oidc.ts";
import type { Call, OutboundRequest } from "./protocol.ts";
import type { SideState } from "./side-state.ts";

interface Outside {
  relay: Relay;
  cdn: Cdn;
  provider: OidcProvider;
}

interface Answer {
  outcome: Call["outcome"];
  response: Response;
  detail?: string;
  delayMs?: number;
  /** Where a mirror answered in place of the URL that was asked for. */
  place?: URL;
}

/** Answers a side's outbound call from a mock, the download relay or a package, or refuses it, and records which. */
export async function answer(request: OutboundRequest, side: SideState, outside: Outside): Promise<Response> {
  const { from, method, url, headers } = request;
  if (from === "browser" && method === "OPTIONS" && headers.has("access-control-request-method")) {
    return allowOrigin(new Response(null, { status: 204 }), headers);
  }
  const {
    outcome,
    response,
    delayMs,
    place = url,
    detail = request.body.toString(),
  } = await decide(request, side, outside);
  const call = { ...callTo(place, request), status: response.status };
  side.record({ ...call, outcome, detail, decoys: carriedDecoys(request, side.decoys) });
  if (outcome === "downloaded") {
    return noticingCut(response, (error) =>
      side.record({ ...call, outcome: outcomeOf(error), detail: `it broke off: ${messageOf(error)}` }),
    );
  }
  // The timer must not keep a finished run alive.
  if (delayMs) await sleep(delayMs, undefined, { ref: false });
  return from === "browser" ? allowOrigin(response, headers) : response;
}

const callTo = ({ host, pathname, search }: URL, { from, method }: OutboundRequest) => ({
  from,
  host,
  request: `${method} ${pathname}${search}`,
});

async function decide(request: OutboundRequest, side: SideState, { relay, cdn, provider }: Outside): Promise<Answer> {
  const mocked = await side.rulebook.answer(request, provider);
  if (mocked) return { outcome: "mocked", ...mocked };
  // An installer may give up before the relay does, and the commit must not be blamed for that.
  const onOutage = (place: URL) =>
    side.record({ ...callTo(place, request), outcome: "download-failed", status: 503, detail: "the operator is away" });
  if (side.downloads && request.from === "server") return download(request, side.downloads, relay, onOutage);
  const mirrored = request.from === "browser" && request.method === "GET" && (await cdn.answer(request.url));
  if (mirrored) return { outcome: "mirrored", ...mirrored };
  const error = `Trialrun has no mock for ${request.method} ${request.url.origin}${request.url.pathname}`;
  return { outcome: "unmocked", response: Response.json({ error }, { status: 502 }) };
}

async function download(
  { method, url: asked, headers }: OutboundRequest,
  rules: DownloadRules,
  relay: Relay,
  onOutage: (place: URL) => void,
): Promise<Answer> {
  let url = asked;
  try {
    if (method !== "GET" && method !== "HEAD") throw new DownloadRefused("only GET and HEAD are passed on");
    const detour = await rules.detourFor(asked);
    url = detour?.url ?? asked;
    if (detour?.isRedirect) {
      const response = new Response(null, { status: 302, headers: { location: url.href } });
      return { outcome: "downloaded", response, place: url };
    }
    const source = await rules.sourceOf(url);
    if (!source) throw new DownloadRefused("the host is not allowed; list it under downloads: on the base branch");
    const response = await relay({ method, url, headers }, source, () => onOutage(url));
    rules.noteReply(url, response);
    // The client would take a relative location for one on the host that it asked.
    const location = detour && response.headers.get("location");
    if (location) response.headers.set("location", new URL(location, url).href);
    return { outcome: "downloaded", response, place: url };
  } catch (error) {
    const refused = error instanceof DownloadRefused;
    const detail = messageOf(error);
    const body = `Trialrun ${refused ? "refused" : "could not make"} the download from ${url.host}: ${detail}\n`;
    const response = new Response(body, { status: refused ? 403 : 502 });
    return { outcome: outcomeOf(error), response, detail, place: url };
  }
}

const outcomeOf = (error: unknown) => (error instanceof DownloadRefused ? "download-refused" : "download-failed");

/** Tells when the source fails halfway, before the client can notice. A client that hangs up is no such failure. */
function noticingCut(response: Response, onCut: (error: unknown) => void): Response {
  const reader = response.body?.getReader();
  if (!reader) return response;
  const body = new ReadableStream({
    async pull(controller) {
      const { done, value } = await reader.read().catch((error) => {
        onCut(error);
        throw error;
      });
      if (done) controller.close();
      else controller.enqueue(value);
    },
    cancel: (reason) => reader.cancel(reason),
  });
  return new Response(body, response);
}

/** A mock stands for a service that the page is allowed to call. */
function allowOrigin(response: Response, request: Headers): Response {
  const wanted = {
    "access-control-allow-origin": request.get("origin"),
    "access-control-allow-credentials": "true",
    "access-control-allow-methods": request.get("access-control-request-method"),
    "access-control-allow-headers": request.get("access-control-request-headers"),
  };
  for (const [name, value] of Object.entries(wanted)) {
    if (value && !response.headers.has(name)) response.headers.set(name, value);
  }
  return response;
}
