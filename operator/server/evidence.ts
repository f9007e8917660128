import { extname } from "node:path";
import { Hono } from "hono";
import { secureHeaders } from "hono/secure-headers";
import { evidencePathSchema } from "../../crds/report.ts";
import { pagePolicy, renderPage } from "../../report/html/page.ts";
import { pageFile } from "../../report/select.ts";
import type { AttemptId } from "../attempt-id.ts";
import { operatorPorts, type Settings } from "../settings.ts";
import type { Signer } from "../signer.ts";
import type { Store } from "../store/store.ts";
import { webStream } from "./caller.ts";

export const reportFileName = "report.json";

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

type Signing = { settings: Settings; signer: Signer };

export const evidenceUrl = (deps: Signing, id: AttemptId, path: string) => `${signedUrl(deps, "evidence", id)}/${path}`;

export function publicBase({ operator: { service, namespace }, evidence }: Settings): string {
  return (evidence.publicUrl ?? `http://${service}.${namespace}.svc:${operatorPorts.evidence}`).replace(/\/$/, "");
}

export const signedUrl = ({ settings, signer }: Signing, purpose: "evidence" | "access", id: AttemptId): string =>
  `${publicBase(settings)}/${purpose}/${id.uid}/${id.attempt}/${signer.signature(purpose, id)}`;

/** Whoever has an attempt's link can read all of its evidence, and nobody else any. */
export function createEvidenceServer({ signer, store }: { signer: Signer; store: Store }): Hono {
  return new Hono()
    .use(secureHeaders({ strictTransportSecurity: false }))
    .use(async (c, next) => {
      await next();
      c.header(
        "content-security-policy",
        c.res.headers.get("content-type")?.startsWith("text/html") ? ownPagePolicy : filePolicy,
      );
    })
    .get("/healthz", (c) => c.text("ok"))
    .get("/evidence/:uid/:attempt{[0-9]+}/:signature/:path{.+}", async (c) => {
      const { uid, attempt, signature, path } = c.req.param();
      const id = { uid, attempt: Number(attempt) };
      if (!signer.isSignature("evidence", id, signature) || !evidencePathSchema.safeParse(path).success)
        return c.notFound();

      const files = store.attempt(id);
      if (path === reportFileName || path === pageFile) {
        const report = await files.report.read();
        if (!report) return c.notFound();
        // The page is made here, from the validated report, so that a sandbox cannot supply its markup.
        return path === pageFile
          ? c.html(await renderPage(report, (file) => files.evidence.read(file, maxInlinedBytes)))
          : c.json(report);
      }
      const content = await files.evidence.open(path);
      if (!content) return c.notFound();
      const headers = { "content-type": contentTypes[extname(path)] ?? "text/plain; charset=utf-8" };
      if (c.req.method !== "HEAD") return c.body(webStream(content), 200, headers);
      // Nobody would read the stream, so its file would stay open.
      content.destroy();
      return c.body(null, 200, headers);
    });
}
