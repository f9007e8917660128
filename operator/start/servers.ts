import type { Server } from "node:net";
import { createAdaptorServer } from "@hono/node-server";
import { limitRequests, maxRequestMs } from "../../lib/request-limits.ts";
import type { Controller } from "../controller/controller.ts";
import type { Deps } from "../deps.ts";
import { findRun } from "../kube/runs.ts";
import { createPreviewServer } from "../preview/server.ts";
import { createPeopleServer } from "../server/people.ts";
import { createPullRelay } from "../server/pull-relay.ts";
import { createRunApi } from "../server/run-api.ts";
import { createWebhookServer } from "../server/webhooks.ts";
import { pressRerun } from "../watcher/rerun-button.ts";

/** The ports that the leader answers for every replica. */
export const leaderPorts = ["evidence", "runApi", "pull", "preview", "webhook"] as const;

export function createServers(
  deps: Deps,
  { reconciler, watcher }: Controller,
): Record<(typeof leaderPorts)[number], Server> {
  const serving = { ...deps, onChange: (runKey: string) => reconciler.enqueue(runKey) };
  const webhooks = createWebhookServer({
    githubUrl: deps.settings.github.url,
    secret: () => deps.credentials.webhookSecret(),
    onPull: (repository, number) => watcher.notify(repository, number),
    onFeedback: (repository) => watcher.hear(repository),
    onRerun: (press) => pressRerun(press, deps),
    log: deps.log,
  });
  return {
    evidence: limitRequests(
      createPeopleServer(serving, (key) => findRun(deps.kube, key)),
      maxRequestMs.upload,
    ),
    runApi: limitRequests(createAdaptorServer({ fetch: createRunApi(serving).fetch }), maxRequestMs.upload),
    pull: limitRequests(createAdaptorServer({ fetch: createPullRelay(serving).fetch })),
    preview: limitRequests(createPreviewServer(deps)),
    webhook: limitRequests(createAdaptorServer({ fetch: webhooks.fetch }), maxRequestMs.webhook),
  };
}
