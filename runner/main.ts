import { mkdtemp } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseConfigValue } from "../crds/config-file.ts";
import type { Report } from "../crds/report.ts";
import { reproductionSchema } from "../crds/reproduction.ts";
import { podEnv, requiredEnv } from "../crds/sandbox-pods.ts";
import { parseYamlFile } from "../crds/yaml-file.ts";
import { createLogger } from "../lib/log.ts";
import { Redactor } from "../lib/redact.ts";
import { oneLine, plural, shorten } from "../lib/text.ts";
import { type ProgressEvent, progressMarks } from "./engine/context.ts";
import { runTrial } from "./engine/run.ts";
import type { Trial } from "./engine/trial.ts";
import { errorReport } from "./engine/verdict/error-report.ts";
import { EvidenceUploads } from "./evidence/uploads.ts";
import { LogFeed } from "./log-feed.ts";
import { keepHead } from "./preview.ts";
import { fetchSources, unpackSources } from "./project/cluster-sources.ts";
import { orThrow } from "./project/configs.ts";
import type { Sources } from "./project/source.ts";
import { RunApiClient } from "./run-api-client.ts";
import { ClusterSandbox } from "./sandbox/cluster-sandbox.ts";
import { relayedFeeds } from "./telemetry/feeds/traces.ts";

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
let isKept = false;
let findings = 0;
const feed = new LogFeed((entries) => api.addToLog(redactor.redactValue(entries)));
const evidence = new EvidenceUploads((path, content) => api.putEvidence(path, content));

function progress({ state, message, isFinding }: ProgressEvent): void {
  log.info({ state }, message);
  feed.add("run", `${progressMarks[state]} ${shorten(oneLine(message), 200)}\n`);
  if (isFinding) findings += 1;
  else if (state !== "doing") return;
  const soFar = findings > 0 && !isFinding ? `${plural(findings, "failure")} confirmed so far. ` : "";
  const text = shorten(oneLine(redactor.redact(soFar + message)), 200);
  const update = { message: text, mergeBaseSha: sources?.base.commit.sha };
  sending = sending.then(() => api.putProgress(update)).catch((error) => log.warn({ err: error }, "progress not sent"));
}

async function run(): Promise<Report> {
  const plan = await api.plan();
  const deadline = Date.now() + (plan.msLeft ?? Infinity);
  redactor.add(plan.gateway.token);
  const overlay = plan.config == null ? undefined : orThrow(parseConfigValue(plan.config, "spec.config"));
  const scratch = await mkdtemp(join(tmpdir(), "trialrun-"));
  progress({ state: "doing", message: "Fetching the source" });
  sources = plan.upload
    ? await unpackSources(await api.upload(), plan, plan.upload, scratch, signal)
    : await fetchSources(api.gitRemote, plan, scratch, signal);
  const sandbox = new ClusterSandbox(api, plan, signal);
  const afterwards: Trial["afterwards"] = async (head, mocks) => {
    await sending;
    isKept = await keepHead(api, head, mocks);
  };
  // The CLI's --config means the same with --cluster as without.
  const choice = plan.upload ? { replacement: overlay } : { overlay };
  const environment = {
    sandbox,
    scratch,
    redactor,
    signal,
    progress,
    output: (side: string, text: string) => feed.add(side, text),
  };
  const earlier = (plan.earlier ?? []).flatMap(
    (text) => parseYamlFile(Buffer.from(text), "reproduction.yaml", reproductionSchema).value ?? [],
  );
  const feeds = relayedFeeds(plan.telemetryServices ?? [], (service) => api.traces(service));
  const { model, description, maxSides } = plan;
  const agents = model && { model: { ...model, ...api.modelRelay }, description, maxSides, deadline };
  return runTrial(environment, {
    sources,
    evidence,
    earlier,
    memory: plan.memory,
    feeds,
    afterwards,
    agents,
    ...choice,
  });
}

const report = await run().catch((error) => {
  log.error({ err: error }, "the run broke off");
  return errorReport(error, sources);
});
await Promise.all([sending, feed.flush()]);
await api.putReport(redactor.redactValue(evidence.accountedFor(report)));
log.info({ verdict: report.verdict, reason: report.reason }, "reported");
if (!isKept) process.exit(0);
