import type { Logger } from "../../lib/log.ts";
import type { Redactor } from "../../lib/redact.ts";
import type { GitHubApi } from "../github/api.ts";
import type { GitRemote } from "../github/git-remote.ts";
import type { KubeClient } from "../kube/client.ts";
import type { DownloadRelay } from "../server/download-relay.ts";
import type { Settings } from "../settings.ts";
import type { Signer } from "../signer.ts";
import type { Store } from "../store/store.ts";

export interface Deps {
  settings: Settings;
  /** Of the operator's Service. */
  operatorAddress: string;
  kube: KubeClient;
  store: Store;
  signer: Signer;
  git: GitRemote;
  github: GitHubApi;
  downloads: DownloadRelay;
  redactor: Redactor;
  log: Logger;
  now(): number;
}
