import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { evidencePathSchema, reportSchema } from "../../crds/report.ts";
import {
  cacheKeySchema,
  logEntrySchema,
  maxBodyBytes,
  progressSchema,
  runApiRoutes as routes,
} from "../../crds/run-api.ts";
import { reasons } from "../../crds/verdict.ts";
import { bytesOf } from "../quantity.ts";
import { bodyOf, jsonBody, validated } from "./bodies.ts";
import { builtRoutes } from "./built-routes.ts";
import { allow, keptKey, type WithCaller } from "./caller.ts";
import type { ServerDeps } from "./deps.ts";
import { answerErrors, refusal } from "./errors.ts";
import { gitRoutes } from "./git-routes.ts";
import { imageRoutes } from "./image-routes.ts";
import { modelRoutes } from "./model-routes.ts";
import { oneAtATime } from "./one-at-a-time.ts";
import { planFor } from "./plan.ts";
import { replyStream } from "./reply-stream.ts";
import { sideRoutes } from "./side-routes.ts";
import { telemetryRoutes } from "./telemetry-routes.ts";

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
export function createRunApi(deps: ServerDeps): Hono<WithCaller> {
  const { settings, onChange } = deps;
  const runner = allow("runner", deps);
  const app = new Hono<WithCaller>();

  app.get(routes.plan, runner, async (c) => c.json(await planFor(c.var.caller, deps)));
  app.use(`${routes.git}/*`, runner, atMost(maxBodyBytes.git)).route(routes.git, gitRoutes(deps));
  app.use(`${routes.sides}/*`, runner, atMost(maxBodyBytes.side)).route(routes.sides, sideRoutes(deps));
  app.use(`${routes.model}/*`, runner).route(routes.model, modelRoutes(deps));
  app.use(routes.telemetry, runner).route(routes.telemetry, telemetryRoutes(deps));
  // Both add to the attempt's pinned images.
  const inTurn = oneAtATime();
  app.use(routes.images, runner, inTurn).route(routes.images, imageRoutes(deps));
  // After the token is checked, since a body of unknown length is read to be measured.
  app.use(`${routes.built}/*`, runner, inTurn).post(routes.built, atMost(maxBodyBytes.built));
  app.route(routes.built, builtRoutes(deps));

  app.get(`${routes.cache}/:key`, runner, async (c) => {
    const content = await deps.cache?.open(
      keptKey("build", c.var.caller, validated(cacheKeySchema, c.req.param("key"))),
    );
    if (!content) throw refusal(404, { message: "The cache does not have it." });
    return c.body(replyStream(c, content, deps.log));
  });

  app.put(`${routes.cache}/:key`, runner, async (c) => {
    await deps.cache?.put(keptKey("build", c.var.caller, validated(cacheKeySchema, c.req.param("key"))), bodyOf(c));
    return c.body(null, 204);
  });

  app.get(routes.upload, runner, async (c) => {
    const { uid, grant } = c.var.caller;
    const content = grant.upload && (await deps.store.upload(uid, grant.upload).open());
    if (!content) throw refusal(404, { message: "The run has no upload." });
    return c.body(replyStream(c, content, deps.log));
  });

  app.post(routes.log, runner, atMost(maxBodyBytes.log), oneAtATime(), async (c) => {
    await c.var.caller.files.log.add(deps.redactor.redactValue(await jsonBody(c, logEntrySchema.array())));
    return c.body(null, 204);
  });

  app.put(routes.progress, runner, atMost(maxBodyBytes.progress), async (c) => {
    const { files, run } = c.var.caller;
    const progress = await jsonBody(c, progressSchema);
    // The merge base is told once, and must outlast the next message.
    await files.progress.write({ ...(await files.progress.read()), ...progress });
    onChange(run);
    return c.body(null, 204);
  });

  app.put(`${routes.evidence}/:path{.+}`, runner, oneAtATime(), async (c) => {
    const path = validated(evidencePathSchema, c.req.param("path"));
    await c.var.caller.files.evidence.add(path, bodyOf(c), bytesOf(settings.policy.maxEvidenceSize));
    return c.body(null, 204);
  });

  app.put(routes.report, runner, atMost(maxBodyBytes.report), async (c) => {
    const { files, run } = c.var.caller;
    await files.submission.write({ report: await jsonBody(c, consistentReportSchema), receivedAt: Date.now() });
    onChange(run);
    return c.body(null, 204);
  });

  app.get(routes.download, allow("gateway", deps), async (c) => {
    const { body, status, headers } = await deps.downloads.handle(c);
    return new Response(body && replyStream(c, body, deps.log), { status, headers });
  });

  app.notFound((c) => c.json({ message: "The run API has no such route." }, 404));
  app.onError(answerErrors(deps.log));
  return app;
}
