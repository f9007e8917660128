import { html } from "hono/html";
import { parse, serialize } from "hono/utils/cookie";
import type { OutboundRequest } from "../protocol.ts";
import type { Account } from "./oidc-users.ts";

type Values = Record<string, string | undefined>;

const given = (values: Values) =>
  Object.entries(values).filter((entry): entry is [string, string] => entry[1] !== undefined);

const hiddenFields = (values: Values) =>
  given(values).map(([name, value]) => html`<input type="hidden" name="${name}" value="${value}">`);

async function page(title: string, content: ReturnType<typeof html>): Promise<Response> {
  const text = await html`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<link rel="icon" href="data:,">
<title>${title}</title>
<style>
  body { font: 16px system-ui, sans-serif; max-width: 22rem; margin: 15vh auto }
  button { display: block; width: 100%; margin: .5rem 0; padding: .6rem; font: inherit }
</style>
${content}`;
  return new Response(text.toString(), { headers: { "content-type": "text/html; charset=utf-8" } });
}

export function signInPage(accounts: Account[], { user: _user, ...params }: Values): Promise<Response> {
  const buttons = accounts.map(({ name }) => html`<button name="user" value="${name}">Continue as ${name}</button>`);
  return page(
    "Mock login",
    html`<h1>Mock login</h1><p>Trialrun stands in for this provider.</p>
<form method="post">${hiddenFields(params)}${buttons}</form>`,
  );
}

/** Takes the browser back to the app, in the way that the app's `response_mode` asked for. */
export function sendBack(address: string, values: Values, mode?: string): Response | Promise<Response> {
  if (mode === "form_post") {
    const form = html`<form method="post" action="${address}">${hiddenFields(values)}</form>`;
    return page("Signing in", html`${form}<script>document.forms[0].submit()</script>`);
  }
  const url = new URL(address);
  if (mode === "fragment") url.hash = String(new URLSearchParams(given(values)));
  else for (const [name, value] of given(values)) url.searchParams.set(name, value);
  return new Response(null, { status: 303, headers: { location: url.href } });
}

const sessionCookie = "trialrun_user";

export const signedIn = ({ headers }: OutboundRequest): string | undefined =>
  parse(headers.get("cookie") ?? "", sessionCookie)[sessionCookie];

/** A single-page app signs in again at each load, often from a frame, and expects not to be asked. */
export function withSession(response: Response, { protocol }: URL, user: string): Response {
  const crossSite = protocol === "https:" && ({ secure: true, sameSite: "None" } as const);
  response.headers.set("set-cookie", serialize(sessionCookie, user, { path: "/", httpOnly: true, ...crossSite }));
  return response;
}
