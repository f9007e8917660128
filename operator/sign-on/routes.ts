import { type Context, Hono } from "hono";
import { parseDuration } from "../../lib/duration.ts";
import { newToken } from "../../lib/token.ts";
import { notice, notices } from "../pages/notice.ts";
import { attemptAt, previewOrigin } from "../preview/address.ts";
import { Cookies, signingInMs } from "./cookies.ts";
import type { Gate, GateDeps } from "./gate.ts";
import { providerProblem, type SignOn, signOnPaths } from "./sign-on.ts";
import { viewerFrom } from "./viewer.ts";

const ticketMs = 60_000;
/** It travels through the provider, which may limit a URL. */
const maxPathLength = 1500;

/** A path that can be put behind an origin, and stays on it. */
const pathOr = (fallback: string, path = ""): string =>
  /^\/(?![/\\])[!-~]*$/.test(path) && path.length <= maxPathLength ? path : fallback;

/** The code flow with PKCE, signing out, and tickets for previews. */
export function signOnRoutes(deps: GateDeps, gate: Gate, { settings, base, seals, provider }: SignOn): Hono {
  const cookiesOf = (c: Context) => new Cookies(base, c.req.header("cookie"));
  const failure = (c: Context, why: string, next?: string) => {
    gate.trail.refused({ what: "sign-in" }, why);
    return notice(c, deps, notices.signInFailed(why, next));
  };

  return new Hono()
    .use("/sign-on/*", (c, next) => {
      c.header("cache-control", "private, no-store");
      return next();
    })
    .get(signOnPaths.start, async (c) => {
      const { browser, header } = cookiesOf(c).markBrowser();
      const secrets = { nonce: newToken(), verifier: newToken() };
      const next = pathOr("/runs", c.req.query("next"));
      const state = await seals.state.close({ ...secrets, browser, next }, Date.now() + signingInMs);
      const url = await gate.askProvider(c, () => provider.authorizationUrl({ ...secrets, state }));
      c.header("set-cookie", header);
      return c.redirect(url, 303);
    })
    .get(signOnPaths.callback, async (c) => {
      const [cookies, state = ""] = [cookiesOf(c), c.req.query("state")];
      const begun = await seals.state.open(state);
      if (!begun) throw failure(c, "it took too long, or was not begun here");
      // Or a stranger could send a link that signs its reader in as the stranger.
      if (!cookies.isBrowser(begun.browser)) throw failure(c, "it was not begun in this browser, or cookies are off");
      const claims = await provider.redeem(new URL(c.req.url).search, { ...begun, state }).catch((error) => {
        deps.log.warn({ problem: providerProblem(error) }, "A sign-in failed");
        throw failure(c, "the provider did not confirm it", begun.next);
      });
      const viewer = viewerFrom(claims, settings, Date.now() + parseDuration(settings.sessionLength));
      gate.trail.signedIn(viewer);
      const session = await seals.session.close(viewer, viewer.expiresAt);
      c.header("set-cookie", cookies.header("session", session, viewer.expiresAt));
      return c.redirect(base + begun.next, 303);
    })
    .post(signOnPaths.signOut, (c) => {
      if (c.req.header("origin") !== new URL(base).origin) throw notice(c, deps, notices.foreignForm);
      c.header("set-cookie", cookiesOf(c).header("session", "", 0));
      return notice(c, deps, notices.signedOut).getResponse();
    })
    .get(signOnPaths.preview, async (c) => {
      const { host = "", browser = "", next } = c.req.query();
      const id = attemptAt(host, deps.settings.previews);
      if (!id || !/^[a-f0-9]{64}$/.test(browser)) throw notice(c, deps, notices.noSuchRun);
      const viewer = await gate.authorize(c, { what: "preview", uid: id.uid });
      const origin = previewOrigin(deps.settings.previews, id);
      const ticket = await seals.ticket.close(
        { origin, browser, viewer, next: pathOr("/", next) },
        Date.now() + ticketMs,
      );
      return c.redirect(`${origin}${signOnPaths.ticket}?${new URLSearchParams({ ticket })}`, 303);
    });
}
