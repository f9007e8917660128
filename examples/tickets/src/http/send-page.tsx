import type { Response } from "express";
import { renderToString } from "react-dom/server";
import { App, type AppProps, type Page } from "../pages/app.tsx";
import type { Session } from "./session.ts";

export function sendPage(response: Response, page: Page, status = 200): void {
  if (response.headersSent) return;
  const session: Session | undefined = response.locals.session;
  const props: AppProps = {
    page,
    customerName: session?.customer?.name,
    csrfToken: session?.csrfToken ?? "",
    requestId: response.get("x-request-id") ?? "",
    renderedAt: new Date().toISOString(),
  };
  response.status(status).send(`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>The Lantern</title>
<link rel="icon" href="/favicon.svg">
<link rel="stylesheet" href="/tickets.css">
<script type="module" src="/assets/browser.js"></script>
</head>
<body>
<div id="root">${renderToString(<App {...props} />)}</div>
<script id="props" type="application/json">${JSON.stringify(props).replaceAll("<", "\\u003c")}</script>
</body>
</html>`);
}
