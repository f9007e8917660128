import { existsSync } from "node:fs";
import { extname, join } from "node:path";
import { serveStatic } from "@hono/node-server/serve-static";
import { Hono } from "hono";

/** Serves a folder as hosts of static sites do: /docs leads to /docs/, and /about is about.html. */
export function fileServer(root: string, isSinglePage: boolean): Hono {
  const app = new Hono();
  app.get("*", async (context, next) => {
    const { path } = context.req;
    if (path.endsWith("/") || !existsSync(join(root, path, "index.html"))) return next();
    return context.redirect(`/${new URL(context.req.url).pathname.replace(/^\/+/, "")}/`, 301);
  });
  app.get("*", serveStatic({ root }));
  app.get("*", serveStatic({ root, rewriteRequestPath: (path) => `${path}.html` }));
  // A script or picture that is missing stays missing.
  if (isSinglePage)
    app.get("*", serveStatic({ root, rewriteRequestPath: (path) => (extname(path) ? path : "/index.html") }));
  return app;
}
