import { readFileSync } from "node:fs";
import { parse } from "yaml";
import type { PullRequestRun, RunSpec, RunStatus } from "../crds/pull-request-run.ts";
import { emptyReport, type Finding, type Report } from "../crds/report.ts";
import type { SideRequest } from "../crds/run-api.ts";
import type { Pull } from "./github/pulls.ts";
import type { Sandbox } from "./manifests/sandbox.ts";
import { type ModelSettings, type Policy, type Settings, settingsSchema } from "./settings.ts";
import type { WatchRecord } from "./store/pull-records.ts";

/** Examples that the operator's tests share. */

export const [headSha, baseSha] = ["a".repeat(40), "b".repeat(40)];
export const uid = "0b0e6c1e-7a54-4c0a-9d0e-3f1d2a6b8c55";

const chartValues = parse(readFileSync(new URL("../charts/trialrun/values.yaml", import.meta.url), "utf8"));

/** The chart's defaults, with namespace `team` allowed to run the repositories of `acme`. */
export function someSettings(changes: Partial<Omit<Settings, "policy">> & { policy?: Partial<Policy> } = {}): Settings {
  const access = [{ namespaces: ["team"], repositories: ["https://git.example/acme/*"] }];
  return settingsSchema.parse({
    operator: {
      namespace: "trialrun",
      service: "trialrun",
      serviceAccount: "trialrun",
      podLabels: { "app.kubernetes.io/name": "trialrun" },
      sandboxClusterRole: "trialrun-sandbox",
      image: "trialrun:test",
      imagePullPolicy: "IfNotPresent",
      dataDir: "/data",
      loginsDir: "/logins",
    },
    github: { url: "https://git.example", apiUrl: "https://api.git.example" },
    evidence: {},
    queue: chartValues.queue,
    sandbox: chartValues.sandbox,
    registries: { images: [], packages: [], pullHost: "" },
    builds: chartValues.builds,
    cache: chartValues.cache,
    storage: {},
    retention: chartValues.retention,
    previews: { domain: "", scheme: "https", public: false },
    ...changes,
    policy: { ...chartValues.policy, access, ...changes.policy },
  });
}

export function someModel(changes: Partial<ModelSettings> = {}): ModelSettings {
  const { keySecret: _, ...defaults } = chartValues.model;
  return { ...defaults, name: "the-model", ...changes };
}

export const someSandbox = (settings = someSettings()): Sandbox => ({
  namespace: "trialrun-store-1",
  run: { uid, key: "team/store" },
  settings,
  allowsRoot: false,
  operatorAddress: "10.96.0.7",
});

export const someRun = (spec: Partial<RunSpec> = {}, status: Partial<RunStatus> = {}): PullRequestRun => ({
  apiVersion: "trialrun.dev/v1alpha1",
  kind: "PullRequestRun",
  metadata: { name: "store", namespace: "team", uid, generation: 1, resourceVersion: "1" },
  spec: { repository: "https://git.example/acme/store", pullRequest: 1, timeout: "20m", keepFor: "0s", ...spec },
  status: { observedGeneration: -1, ...status },
});

export const someSideRequest = (...services: Partial<SideRequest["services"][number]>[]): SideRequest => ({
  tokenDigest: "d".repeat(64),
  services: (services.length > 0 ? services : [{}]).map((service) => ({ name: "web", image: "node:24", ...service })),
});

export const someFinding = (changes: Partial<Finding> = {}): Finding => ({
  id: "0123456789",
  kind: "broken-expectation",
  attribution: "introduced",
  blocking: true,
  title: "The cart empties",
  steps: [{ visit: "/" }, { click: "Save address" }],
  expected: 'the page shows "1 item"',
  actual: "Your cart is empty",
  replays: { head: { failed: 5, total: 5 }, base: { failed: 0, total: 5 } },
  reproduction: "findings/0123456789/replay.yaml",
  evidence: [],
  ...changes,
});

export const failedReport = (findings = [someFinding()]): Report => ({
  ...emptyReport("BlockingFindings", "1 blocking finding", { head: { sha: headSha }, base: { sha: baseSha } }),
  findings,
});

export const somePull = (changes: Partial<Pull> = {}): Pull => ({
  number: 1,
  head: { sha: headSha, label: "change" },
  base: { sha: baseSha, label: "main" },
  isFork: false,
  isOpen: true,
  isMerged: false,
  isDraft: false,
  author: "ada",
  description: "Keep the cart",
  labels: [],
  updatedAt: "2026-01-01T00:00:00Z",
  ...changes,
});

export const someWatchRecord = (changes: Partial<WatchRecord> = {}): WatchRecord => ({
  run: { key: "team/store", repository: "https://git.example/acme/store" },
  dismissed: [],
  seen: { since: "2020-01-01T00:00:00Z", commentId: 0 },
  ...changes,
});
