import type { Context } from "hono";
import { HTTPException } from "hono/http-exception";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import { html } from "../../report/html/markup.ts";
import { linkTo } from "../server/links.ts";
import type { Settings } from "../settings.ts";
import type { SignOnSettings } from "../sign-on/settings.ts";
import { signOnPaths } from "../sign-on/sign-on.ts";
import type { Viewer } from "../sign-on/viewer.ts";
import { show } from "./frame.ts";

interface Notice {
  status: ContentfulStatusCode;
  title: string;
  message: string;
  /** Offers to sign in, and then to go to this path. */
  signInFor?: string;
}

export const notices = {
  signOnIsOff: {
    status: 404,
    title: "This page needs sign-on",
    message:
      "It would be open to anyone otherwise. An administrator can turn sign-on on with the Helm value signOn.issuer.",
  },
  signIn: ({ issuer, clientId }: SignOnSettings): Notice => ({
    status: 401,
    title: "Sign in first",
    message: `Open this link in a browser, or send "Authorization: Bearer TOKEN" with a current token from ${issuer} for the audience ${clientId}.`,
  }),
  signInFailed: (why: string, next = "/runs"): Notice => ({
    status: 400,
    title: "You are not signed in",
    message: `The sign-in failed: ${why}. If that happens again, tell an administrator.`,
    signInFor: next,
  }),
  signedOut: {
    status: 200,
    title: "You are signed out",
    message: "You may still be signed in at your provider. A preview that you opened stays open for up to an hour.",
    signInFor: "/runs",
  },
  foreignForm: { status: 403, title: "Nothing was done", message: "Only Trialrun's own pages can sign you out." },
  otherRepository: {
    status: 403,
    title: "You may not see this run",
    message:
      "None of your groups may see its repository. An administrator can allow it in the Helm value signOn.access. If you have just joined a group, sign out and in again.",
  },
  notAnAuditor: {
    status: 403,
    title: "You may not read the audit log",
    message: "It is for the groups in the Helm value signOn.auditors.",
  },
  noSuchRun: {
    status: 404,
    title: "No run has this address",
    message: "The run was deleted, or the link is not whole.",
  },
  badQuery: (message: string): Notice => ({ status: 400, title: "This address cannot be read", message }),
  starting: {
    status: 503,
    title: "The operator is starting",
    message: "It has yet to list the runs. Try again shortly.",
  },
  providerIsDown: {
    status: 503,
    title: "Sign-on is not available",
    message:
      "The sign-on provider cannot be asked. Runs go on meanwhile. Try again shortly; the operator's log says more.",
  },
} satisfies Record<string, Notice | ((...args: never[]) => Notice)>;

/** Whether a browser is loading a page, and so can be sent to sign in. */
export const wantsPage = (method: string | undefined, accept = ""): boolean =>
  method === "GET" && accept.includes("text/html");

/** A page for a browser, and JSON for any other caller. */
export function notice(
  c: Context,
  { settings }: { settings: Settings },
  { status, title, message, signInFor }: Notice,
  viewer?: Viewer,
): HTTPException {
  if (status === 503) c.header("retry-after", "5");
  const start = signInFor && `${linkTo(settings, signOnPaths.start)}?${new URLSearchParams({ next: signInFor })}`;
  const body = html`<div class="column"><div class="card notice ${status === 200 ? "good" : "warn"}">
<h1 class="heading">${title}</h1><p>${message}</p>${start && html`<p><a class="button primary" href="${start}">Sign in</a></p>`}
</div></div>`;
  const res = c.req.header("accept")?.includes("text/html")
    ? show(c, { settings, viewer }, { title, body }, status)
    : c.json({ message: `${title}. ${message}` }, status);
  return new HTTPException(status, { message: title, res });
}
