import { extname } from "node:path";
import { type Context, Hono } from "hono";
import { secureHeaders } from "hono/secure-headers";
import { evidencePathSchema } from "../../crds/report.ts";
import { pagePolicy, renderPage } from "../../report/html/page.ts";
import { pageFile } from "../../report/select.ts";
import type { AttemptId } from "../run/attempt-id.ts";
import { Gate, type GateDeps } from "../sign-on/gate.ts";
import type { Store } from "../store/store.ts";
import type { ServerDeps } from "./deps.ts";
import { reportFileName } from "./links.ts";
import { replyStream } from "./reply-stream.ts";

// Anything else is served as text, HTML and SVG included: these files come from a branch.
const contentTypes: Record<string, string> = {
  ".json": "application/json",
  ".jpg": "image/jpeg",
  ".png": "image/png",
  ".zip": "application/zip",
};

const filePolicy = "sandbox; default-src 'none'";
/** Still no script. Its own origin lets the page show its screenshots. */
const ownPagePolicy = `sandbox allow-same-origin allow-downloads; ${pagePolicy}`;
/** More than the page takes of any one file. */
const maxInlinedBytes = 4 * 1024 * 1024;

const expired = "This run's evidence was removed, as the Helm value retention asks. Run it again for new evidence.";

/** An attempt's link opens all of its evidence: to whoever has it, or with sign-on to those who may see the repository. */
export function createEvidenceServer(deps: GateDeps & { store: Store }, gate = new Gate(deps)): Hono {
  return new Hono()
    .use(secureHeaders({ strictTransportSecurity: false }))
    .use(async (c, next) => {
      await next();
      if (!c.res.headers.has("content-security-policy")) c.header("content-security-policy", filePolicy);
    })
    .get("/healthz", (c) => c.text("ok"))
    .get("/evidence/:uid/:attempt{[0-9]+}/:signature/:path{.+}", async (c) => {
      const { uid, attempt, signature, path } = c.req.param();
      const id = { uid, attempt: Number(attempt) };
      if (!deps.signer.isSignature("evidence", id, signature)) {
        gate.trail.refused({ what: "evidence" }, "the link is not signed");
        return c.notFound();
      }
      await gate.admit(c, { what: "evidence", ...id });
      return serveEvidence(c, deps, id, path);
    });
}

/** For a caller who has been let in. */
export async function serveEvidence(
  c: Context,
  { store, log }: Pick<ServerDeps, "store" | "log">,
  id: AttemptId,
  path: string,
): Promise<Response> {
  if (!evidencePathSchema.safeParse(path).success) return c.notFound();
  const files = store.attempt(id);
  if (path === reportFileName || path === pageFile) {
    const report = await files.report.read();
    if (!report) return c.notFound();
    if (path === reportFileName) return c.json(report);
    // The page is made here, from the validated report, so that a sandbox cannot supply its markup.
    const page = await renderPage(report, (file) => files.evidence.read(file, maxInlinedBytes));
    return c.html(page, 200, { "content-security-policy": ownPagePolicy });
  }
  const content = await files.evidence.open(path);
  if (!content) return (await files.evidence.hasExpired()) ? c.text(expired, 410) : c.notFound();
  const headers = { "content-type": contentTypes[extname(path)] ?? "text/plain; charset=utf-8" };
  if (c.req.method !== "HEAD") return c.body(replyStream(c, content, log), 200, headers);
  // Nobody would read the stream, so its file would stay open.
  content.destroy();
  return c.body(null, 200, headers);
}
