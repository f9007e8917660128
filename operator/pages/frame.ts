import { createHash } from "node:crypto";
import type { Context } from "hono";
import { raw } from "hono/html";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import { type Content, type Html, html } from "../../report/html/markup.ts";
import { linkTo } from "../server/links.ts";
import type { Settings } from "../settings.ts";
import { signOnPaths } from "../sign-on/sign-on.ts";
import { isAuditor, type Viewer } from "../sign-on/viewer.ts";
import { styles } from "./styles.ts";

export interface Page {
  title: string;
  body: Content;
  /** The entry of the menu that leads here. */
  section?: "/runs" | "/audit";
  script?: string;
}

const hashOf = (text: string) => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;

/** By hash, and never 'self': this origin also serves files from branches. */
const policyFor = (script: string | undefined) =>
  [
    "default-src 'none'",
    `style-src ${hashOf(styles)}`,
    ...(script ? [`script-src ${hashOf(script)}`, "connect-src 'self'"] : []),
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ].join("; ");

export const titleOf = (title: string): string => `${title} · Trialrun`;

export function show(
  c: Context,
  { settings, viewer }: { settings: Settings; viewer?: Viewer },
  { title, body, section, script }: Page,
  status: ContentfulStatusCode = 200,
): Response {
  c.header("content-security-policy", policyFor(script));
  c.header("cache-control", "private, no-store");
  // Under the header's no-referrer, a browser would hide the origin of our own form.
  const page = html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="same-origin">
<meta name="robots" content="noindex">
<title>${titleOf(title)}</title>
<style>${raw(styles)}</style>
</head>
<body>
<header class="bar"><div class="column"><span class="brand">Trialrun</span>${viewer && menu(settings, viewer, section)}</div></header>
<main>${body}</main>
${script && html`<script type="module">${raw(script)}</script>`}
</body>
</html>
`;
  return c.html(page.toString(), status);
}

function menu(settings: Settings, viewer: Viewer, section: Page["section"]): Html {
  const entry = (path: string, label: string) =>
    html`<a href="${linkTo(settings, path)}"${path === section && html` aria-current="page"`}>${label}</a>`;
  const audit = settings.signOn && isAuditor(settings.signOn, viewer) && entry("/audit", "Audit");
  return html`<nav aria-label="Pages">${entry("/runs", "Runs")}${audit}</nav>
<form method="post" action="${linkTo(settings, signOnPaths.signOut)}"><bdi class="muted">${viewer.name}</bdi><button>Sign out</button></form>`;
}
