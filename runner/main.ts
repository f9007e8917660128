import { mkdtemp } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseConfigValue } from "../crds/config-file.ts";
import type { Report } from "../crds/report.ts";
import { podEnv, requiredEnv } from "../crds/sandbox-pods.ts";
import { createLogger } from "../lib/log.ts";
import { Redactor } from "../lib/redact.ts";
import { oneLine, shorten } from "../lib/text.ts";
import type { ProgressEvent } from "./engine/context.ts";
import { errorReport } from "./engine/error-report.ts";
import { runTrial } from "./engine/run.ts";
import { orThrow } from "./project/configs.ts";
import { fetchSources } from "./project/remote.ts";
import type { Sources } from "./project/source.ts";
import { RunApiClient } from "./run-api-client.ts";
import { ClusterSandbox } from "./sandbox/cluster-sandbox.ts";

// The runner pod: one attempt, from the plan to the report.

const token = requiredEnv(podEnv.runApiToken);
const redactor = new Redactor();
redactor.add(token);
const log = createLogger("runner", redactor);
const api = new RunApiClient(requiredEnv(podEnv.runApiUrl), token);
// The operator ends an attempt by removing its pods.
const signal = new AbortController().signal;
process.on("SIGTERM", () => process.exit(1));

let sources: Sources | undefined;
let sending = Promise.resolve();

function progress({ state, message }: ProgressEvent): void {
  log.info({ state }, message);
  if (state !== "doing") return;
  const update = { message: shorten(oneLine(redactor.redact(message)), 200), mergeBaseSha: sources?.base.commit.sha };
  sending = sending.then(() => api.putProgress(update)).catch((error) => log.warn({ err: error }, "progress not sent"));
}

async function run(): Promise<Report> {
  const plan = await api.plan();
  redactor.add(plan.gateway.token);
  const overlay = plan.config == null ? undefined : orThrow(parseConfigValue(plan.config, "spec.config"));
  const scratch = await mkdtemp(join(tmpdir(), "trialrun-"));
  progress({ state: "doing", message: "Fetching the source" });
  sources = await fetchSources(api.gitRemote, plan, scratch, signal);
  const sandbox = new ClusterSandbox(api, plan, signal);
  const evidence = { put: (path: string, content: Buffer) => api.putEvidence(path, content) };
  return runTrial({ sandbox, scratch, redactor, progress }, { sources, evidence, overlay }).finally(() =>
    sandbox.close(),
  );
}

const report = await run().catch((error) => {
  log.error({ err: error }, "the run broke off");
  return errorReport(error, sources);
});
await sending;
await api.putReport(redactor.redactValue(report));
log.info({ verdict: report.verdict, reason: report.reason }, "reported");
process.exit(0);
