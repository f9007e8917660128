import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { HTTPException } from "hono/http-exception";
import { evidencePathSchema, reportSchema } from "../../crds/report.ts";
import { type Plan, progressSchema, runApiRoutes as routes } from "../../crds/run-api.ts";
import { reasons } from "../../crds/verdict.ts";
import type { Logger } from "../../lib/log.ts";
import type { GitRemote } from "../github/git-remote.ts";
import { bytesOf } from "../quantity.ts";
import type { Settings } from "../settings.ts";
import type { Signer } from "../signer.ts";
import { EvidenceLimitReached } from "../store/evidence-folder.ts";
import type { Store } from "../store/store.ts";
import { allow, jsonBody, refusal, validated, type WithCaller } from "./caller.ts";
import type { DownloadRelay } from "./download-relay.ts";
import { gitRoutes } from "./git-routes.ts";
import { oneAtATime } from "./one-at-a-time.ts";
import { sideRoutes } from "./side-routes.ts";

export interface RunApiDeps {
  settings: Settings;
  signer: Signer;
  store: Store;
  git: GitRemote;
  downloads: DownloadRelay;
  log: Logger;
  /** Something was stored that the reconciler should see. */
  onChange(runKey: string): void;
}

const kibibyte = 1024;

const atMost = (maxSize: number) =>
  bodyLimit({
    maxSize,
    onError() {
      throw refusal(413, { message: `The body may have ${maxSize} bytes.` });
    },
  });

const consistentReportSchema = reportSchema.refine(
  ({ verdict, reason }) => reasons[reason] === verdict,
  "The verdict does not follow from the reason.",
);

/** A sandbox's only way out. It never talks to Kubernetes, and it trusts nothing that it is sent. */
export function createRunApi(deps: RunApiDeps): Hono<WithCaller> {
  const { settings, signer, onChange } = deps;
  const runner = allow("runner", deps);
  const app = new Hono<WithCaller>();

  app.get(routes.plan, runner, (c) => {
    const { head, base, config, gatewayAddress } = c.var.caller.grant;
    return c.json({
      head,
      base,
      config,
      toolchainImage: settings.sandbox.toolchainImage,
      downloadHosts: settings.policy.downloadHosts,
      gateway: { address: gatewayAddress, token: signer.gatewayControlToken(c.var.caller) },
    } satisfies Plan);
  });

  app.use(`${routes.git}/*`, runner, atMost(1024 * kibibyte)).route(routes.git, gitRoutes(deps.git));
  app.use(`${routes.sides}/*`, runner, atMost(64 * kibibyte)).route(routes.sides, sideRoutes(settings, onChange));

  app.put(routes.progress, runner, atMost(8 * kibibyte), async (c) => {
    const { files, run } = c.var.caller;
    const progress = await jsonBody(c, progressSchema);
    // The merge base is told once, and must outlast the next message.
    await files.progress.write({ ...(await files.progress.read()), ...progress });
    onChange(run);
    return c.body(null, 204);
  });

  app.put(`${routes.evidence}/:path{.+}`, runner, oneAtATime(), async (c) => {
    const path = validated(evidencePathSchema, c.req.param("path"));
    const content = (c.req.raw.body ?? new Blob().stream()) as unknown as AsyncIterable<Uint8Array>;
    await c.var.caller.files.evidence.add(path, content, bytesOf(settings.policy.maxEvidenceSize)).catch((error) => {
      throw error instanceof EvidenceLimitReached ? refusal(413, { message: error.message }) : error;
    });
    return c.body(null, 204);
  });

  app.put(routes.report, runner, atMost(8192 * kibibyte), async (c) => {
    const { files, run } = c.var.caller;
    await files.submission.write({ report: await jsonBody(c, consistentReportSchema), receivedAt: Date.now() });
    onChange(run);
    return c.body(null, 204);
  });

  app.get(routes.download, allow("gateway", deps), (c) => deps.downloads.handle(c));

  app.notFound((c) => c.json({ message: "The run API has no such route." }, 404));
  app.onError((error, c) => {
    const call = { run: c.get("caller")?.run, method: c.req.method, path: c.req.path };
    if (error instanceof HTTPException) {
      deps.log.info({ ...call, status: error.status, refusal: error.message }, "Refused a call to the run API");
      return error.getResponse();
    }
    deps.log.error({ ...call, err: error }, "A call to the run API failed");
    return c.json({ message: "The operator failed. Its log says why." }, 500);
  });
  return app;
}
