import type { FileCache } from "../../lib/file-cache.ts";
import type { Logger } from "../../lib/log.ts";
import type { Redactor } from "../../lib/redact.ts";
import type { Audit } from "../audit/entry.ts";
import type { GitRemote } from "../github/git-remote.ts";
import type { RunIndex } from "../kube/run-index.ts";
import type { Metrics } from "../monitoring/metrics.ts";
import type { Logins } from "../registry/logins.ts";
import type { Registries } from "../registry/registries.ts";
import type { Settings } from "../settings.ts";
import type { Signer } from "../signer.ts";
import type { Store } from "../store/store.ts";
import type { DownloadRelay } from "./download-relay.ts";

/** What the operator's servers work with. Kubernetes is not among it. */
export interface ServerDeps {
  settings: Settings;
  signer: Signer;
  store: Store;
  runs: RunIndex;
  audit: Audit;
  /** Absent when it is switched off. */
  cache?: FileCache;
  git: GitRemote;
  logins: Logins;
  registries: Registries;
  downloads: DownloadRelay;
  redactor: Redactor;
  log: Logger;
  metrics: Metrics;
  /** Something was stored that the reconciler should see. */
  onChange(runKey: string): void;
}
