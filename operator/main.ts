import { once } from "node:events";
import { join } from "node:path";
import { serve } from "@hono/node-server";
import { KubeConfig, type V1Service } from "@kubernetes/client-node";
import { requiredEnv } from "../crds/sandbox-pods.ts";
import { createLogger } from "../lib/log.ts";
import { Redactor } from "../lib/redact.ts";
import { openNetwork } from "./air-gap/network.ts";
import { startController } from "./controller/controller.ts";
import type { Deps } from "./controller/deps.ts";
import { GitHubApi } from "./github/api.ts";
import { signedClaim } from "./github/app.ts";
import { Credentials } from "./github/credentials.ts";
import { GitRemote } from "./github/git-remote.ts";
import { KubeClient } from "./kube/client.ts";
import { objectPath } from "./kube/paths.ts";
import { createPreviewServer } from "./preview/server.ts";
import { bytesOf } from "./quantity.ts";
import { Logins } from "./registry/logins.ts";
import { Registries } from "./registry/registries.ts";
import { accessServer, accessTunnels } from "./server/access.ts";
import { createCanary } from "./server/canary.ts";
import { DownloadRelay } from "./server/download-relay.ts";
import { createEvidenceServer } from "./server/evidence.ts";
import { memoryServer } from "./server/memory-routes.ts";
import { createPullRelay } from "./server/pull-relay.ts";
import { createRunApi } from "./server/run-api.ts";
import { createWebhookServer } from "./server/webhooks.ts";
import { loadSettings, operatorPorts, type Settings } from "./settings.ts";
import { Signer } from "./signer.ts";
import { FileCache } from "./store/file-cache.ts";
import { Store } from "./store/store.ts";
import { pressRerun } from "./watcher/rerun-button.ts";

const redactor = new Redactor();
const log = createLogger("operator", redactor);

async function assemble(settings: Settings): Promise<Deps> {
  const proxying = await openNetwork(settings, redactor);
  const kubeConfig = new KubeConfig();
  kubeConfig.loadFromCluster();
  const kube = await KubeClient.connect(kubeConfig);
  const { namespace, service, dataDir } = settings.operator;
  const { spec } = await kube.get<V1Service>(objectPath("Service", { namespace, name: service }));
  if (!spec?.clusterIP || spec.clusterIP === "None") throw new Error(`The Service ${service} has no cluster IP`);

  const store = new Store(dataDir);
  const credentials = new Credentials(settings.github, redactor);
  // Loading the token now makes it known to the redactor before there is any text to redact.
  await credentials.tokenFor(settings.github.url);
  // A bad key is better told now than at the first pull request.
  if (settings.github.app) await signedClaim(settings.github.app);
  const logins = new Logins(settings, redactor);
  const cache = settings.cache.enabled
    ? await FileCache.open(join(dataDir, "cache"), bytesOf(settings.cache.size))
    : undefined;
  return {
    settings,
    operatorAddress: spec.clusterIP,
    kube,
    store,
    signer: new Signer(await store.signingKey()),
    git: new GitRemote(credentials),
    github: new GitHubApi(settings.github, credentials),
    credentials,
    cache,
    logins,
    registries: new Registries(settings, logins, proxying),
    downloads: new DownloadRelay(settings, logins, cache, proxying),
    redactor,
    log,
    now: Date.now,
  };
}

try {
  const deps = await assemble(await loadSettings(requiredEnv("TRIALRUN_SETTINGS_FILE")));
  const controller = startController(deps);
  const serving = { ...deps, onChange: controller.enqueue };
  const forPeople = createEvidenceServer(deps).route("/", accessServer(serving)).route("/", memoryServer(deps));
  const webhooks = createWebhookServer({
    githubUrl: deps.settings.github.url,
    secret: () => deps.credentials.webhookSecret(),
    onPull: controller.notify,
    onFeedback: controller.hear,
    onRerun: (press) => pressRerun(press, deps),
    log,
  });
  const servers = [
    createCanary().listen(operatorPorts.canary),
    serve({ fetch: createRunApi(serving).fetch, port: operatorPorts.runApi, serverOptions: { requestTimeout: 0 } }),
    serve({ fetch: forPeople.fetch, port: operatorPorts.evidence }).on("upgrade", accessTunnels(serving)),
    serve({ fetch: createPullRelay(serving).fetch, port: operatorPorts.pull }),
    createPreviewServer(deps).listen(operatorPorts.preview),
    serve({ fetch: webhooks.fetch, port: operatorPorts.webhook, serverOptions: { requestTimeout: 30_000 } }),
  ];
  await Promise.all(servers.map((server) => once(server, "listening")));
  log.info("Started");

  await Promise.race([once(process, "SIGTERM"), once(process, "SIGINT")]);
  // Calls in flight are not awaited: all that they store is written atomically, and their callers try again.
  await controller.stop();
  process.exit(0);
} catch (error) {
  log.fatal({ err: error }, "The operator cannot run");
  process.exit(1);
}
