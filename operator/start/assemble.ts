import { join } from "node:path";
import type { V1Service } from "@kubernetes/client-node";
import { requiredEnv } from "../../crds/sandbox-pods.ts";
import { FileCache } from "../../lib/file-cache.ts";
import type { Logger } from "../../lib/log.ts";
import type { Redactor } from "../../lib/redact.ts";
import { openNetwork } from "../air-gap/network.ts";
import { AuditLog } from "../audit/log.ts";
import type { Deps } from "../deps.ts";
import { GitHubApi } from "../github/api.ts";
import { Credentials } from "../github/credentials.ts";
import { GitRemote } from "../github/git-remote.ts";
import { KubeClient } from "../kube/client.ts";
import { inCluster } from "../kube/in-cluster.ts";
import { objectPath } from "../kube/paths.ts";
import { RunIndex } from "../kube/run-index.ts";
import { Metrics } from "../monitoring/metrics.ts";
import { bytesOf } from "../quantity.ts";
import { Logins } from "../registry/logins.ts";
import { Registries } from "../registry/registries.ts";
import { DownloadRelay } from "../server/download-relay.ts";
import { loadSettings } from "../settings.ts";
import { Signer } from "../signer.ts";
import { openStore } from "../store/open-store.ts";

export type Basics = Awaited<ReturnType<typeof prepare>>;

/** What every replica and every hook starts with. It writes nothing. */
export async function prepare(log: Logger, redactor: Redactor) {
  const settings = await loadSettings(requiredEnv("TRIALRUN_SETTINGS_FILE"));
  const proxying = await openNetwork(settings, redactor);
  const kube = new KubeClient(await inCluster());
  const metrics = new Metrics();
  kube.onRequest = (request) => metrics.kubeRequests.inc(request);

  const credentials = new Credentials(settings.github, redactor);
  return { settings, kube, metrics, credentials, proxying, log, redactor };
}

/** For the leader alone. */
export async function assemble(basics: Basics): Promise<Deps & { audit: AuditLog }> {
  const { settings, kube, credentials, proxying, redactor, log } = basics;
  const { namespace, service, dataDir } = settings.operator;
  const { spec } = await kube.get<V1Service>(objectPath("Service", { namespace, name: service }));
  if (!spec?.clusterIP || spec.clusterIP === "None") throw new Error(`The Service ${service} has no cluster IP`);

  const store = await openStore(settings, basics);
  const logins = new Logins(settings, redactor);
  const cache = settings.cache.enabled
    ? await FileCache.open(join(dataDir, "cache"), bytesOf(settings.cache.size), store.room)
    : undefined;
  return {
    ...basics,
    operatorAddress: spec.clusterIP,
    store,
    runs: new RunIndex(),
    audit: new AuditLog({ blobs: store.blobs, redactor, log }),
    signer: new Signer(await store.signingKey()),
    git: new GitRemote(credentials),
    github: new GitHubApi(settings.github, credentials),
    cache,
    logins,
    registries: new Registries(settings, logins, proxying),
    downloads: new DownloadRelay(settings, logins, cache, proxying),
    now: Date.now,
  };
}
