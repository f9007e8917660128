import type { IncomingMessage } from "node:http";
import { wantsPage } from "../pages/notice.ts";
import type { AttemptId } from "../run/attempt-id.ts";
import type { ServerDeps } from "../server/deps.ts";
import { publicBase } from "../server/links.ts";
import { Cookies } from "../sign-on/cookies.ts";
import { sealsFor } from "../sign-on/seals.ts";
import type { SignOnSettings } from "../sign-on/settings.ts";
import { signOnPaths } from "../sign-on/sign-on.ts";
import { Trail } from "../sign-on/trail.ts";
import { maySee, type Viewer } from "../sign-on/viewer.ts";
import { keyName, previewOrigin } from "./address.ts";

export type DoorDeps = Pick<ServerDeps, "settings" | "signer" | "runs" | "audit">;

type Answer =
  | { kind: "admitted"; viewer?: Viewer }
  | { kind: "sent"; location: string; cookie: string }
  | { kind: "refused"; status: number; text: string };

/** Decides whether a request reaches the app. */
export type Door = (incoming: IncomingMessage, url: URL, id: AttemptId) => Promise<Answer>;

/** Signing out cannot reach a preview's cookie, so it does not last. Loading a page gets a new one. */
const passMs = 60 * 60_000;

export function doorFor(deps: DoorDeps): Door {
  const trail = new Trail(deps);
  const { signOn } = deps.settings;
  const door = signOn ? signOnDoor(deps, signOn, trail) : keyDoor(deps, trail);
  return async (incoming, url, id) => {
    const answer = await door(incoming, url, id);
    // Anyone can make up the host of a public preview.
    const isKnown = deps.runs.byUid(id.uid)?.attempt === id.attempt;
    if (answer.kind === "admitted" && isKnown) trail.viewed({ what: "preview", viewer: answer.viewer, ...id });
    return answer;
  };
}

const keyDoor =
  ({ settings: { previews }, signer }: DoorDeps, trail: Trail): Door =>
  async ({ headers: { cookie = "" } }, url, id) => {
    const isKey = (key: string | null) => key !== null && signer.isSignature("preview", id, key);
    const offered = url.searchParams.get(keyName);
    if (isKey(offered)) {
      url.searchParams.delete(keyName);
      const attributes = `Path=/; HttpOnly; SameSite=Lax${previews.scheme === "https" ? "; Secure" : ""}`;
      return { kind: "sent", location: url.href, cookie: `${keyName}=${offered}; ${attributes}` };
    }
    const holdsKey = (pair: string) => pair.startsWith(`${keyName}=`) && isKey(pair.slice(keyName.length + 1));
    if (previews.public || cookie.split(/;\s*/).some(holdsKey)) return { kind: "admitted" };
    trail.refused({ what: "preview" }, "the key is missing or wrong");
    return { kind: "refused", status: 401, text: "This preview is private. Open it by the run's status.previewUrl." };
  };

/** The session stays on the evidence host. A ticket from there buys a pass, which is good for this preview alone. */
function signOnDoor({ settings, signer, runs }: DoorDeps, signOn: SignOnSettings, trail: Trail): Door {
  const seals = sealsFor(signer, signOn);
  return async (incoming, url, id) => {
    const origin = previewOrigin(settings.previews, id);
    const cookies = new Cookies(origin, incoming.headers.cookie);
    const refuse = (status: number, why: string, text: string, viewer?: Viewer): Answer => {
      trail.refused({ what: "preview", ...(viewer && { viewer, ...id }) }, why);
      return { kind: "refused", status, text };
    };

    if (url.pathname === signOnPaths.ticket) {
      const ticket = await seals.ticket.open(url.searchParams.get("ticket"));
      if (ticket?.origin !== origin || !cookies.isBrowser(ticket.browser)) {
        const text = `This ticket has expired, or is for another preview or browser. Open ${origin}/ again.`;
        return refuse(401, "the ticket is not valid", text);
      }
      const { viewer, next } = ticket;
      const expiresAt = Math.min(viewer.expiresAt, Date.now() + passMs);
      const pass = await seals.pass.close({ origin, viewer }, expiresAt);
      return { kind: "sent", location: origin + next, cookie: cookies.header("pass", pass, expiresAt) };
    }

    const pass = await seals.pass.open(cookies.get("pass"));
    if (pass?.origin !== origin) {
      if (!wantsPage(incoming.method, incoming.headers.accept))
        return refuse(401, "not signed in", "This preview needs sign-on. Open or reload it in a browser.");
      if (url.searchParams.has(keyName)) url.searchParams.delete(keyName);
      const { browser, header } = cookies.markBrowser();
      const query = new URLSearchParams({ host: url.hostname, browser, next: url.pathname + url.search });
      return { kind: "sent", location: `${publicBase(settings)}${signOnPaths.preview}?${query}`, cookie: header };
    }

    const { viewer } = pass;
    if (isForeign(incoming, url.origin))
      return refuse(403, "another site made the request", "Another site may only link to this preview.", viewer);
    if (!runs.isSynced) return { kind: "refused", status: 503, text: "The operator is starting. Try again shortly." };
    const run = runs.byUid(id.uid);
    if (!run) return { kind: "refused", status: 404, text: "No preview has this address." };
    if (maySee(signOn, viewer, run.repository)) return { kind: "admitted", viewer };
    return refuse(403, "no group may see the repository", "None of your groups may see this repository.", viewer);
  };
}

/** Previews are one site to a browser, so SameSite would let one preview's code send another's cookie. */
function isForeign({ method, headers }: IncomingMessage, origin: string): boolean {
  const site = headers["sec-fetch-site"];
  if (!site) return headers.origin !== undefined && headers.origin !== origin;
  const isLink = method === "GET" && headers["sec-fetch-dest"] === "document";
  return site !== "same-origin" && site !== "none" && !isLink;
}
