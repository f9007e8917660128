import { setTimeout as sleep } from "node:timers/promises";
import { accessRoutes } from "../../crds/access-api.ts";
import type { PullRequestRun, RunStatus } from "../../crds/pull-request-run.ts";
import { type LogEntry, logEntrySchema } from "../../crds/run-api.ts";
import { RunError } from "../../crds/verdict.ts";
import { watchForStop } from "../stop.ts";
import type { Kubectl } from "./kubectl.ts";
import { OperatorLink } from "./operator-link.ts";

const pollMs = 1000;
/** Long enough for the operator to be restarted. */
const outageMs = 120_000;

export interface Cluster {
  kubectl: Kubectl;
  link: OperatorLink;
  /** Aborted by Ctrl-C. */
  signal: AbortSignal;
}

export async function withCluster<T>(kubectl: Kubectl, work: (cluster: Cluster) => Promise<T>): Promise<T> {
  const link = new OperatorLink(kubectl);
  const { signal, release } = watchForStop();
  try {
    return await work({ kubectl, link, signal });
  } catch (error) {
    throw signal.aborted ? signal.reason : error;
  } finally {
    await link.close();
    release();
  }
}

interface Follower {
  onEntry(entry: LogEntry): void;
  /** Before each look at the log. */
  onStatus?(status: RunStatus): Promise<void>;
}

const isCurrent = ({ metadata, status }: PullRequestRun) => status.observedGeneration === metadata.generation;

/** Tells what a run does and prints, across its attempts, until it has a verdict. */
export async function follow(
  { kubectl, link, signal }: Cluster,
  name: string,
  { onEntry, onStatus }: Follower,
): Promise<RunStatus> {
  let run = await kubectl.getRun(name);
  let [accessUrl, offset, message, heardAt] = ["", 0, "", Date.now()];
  let hasAnswered = false;

  async function readLog({ accessUrl: url }: RunStatus): Promise<void> {
    if (!url) return;
    if (url !== accessUrl) [accessUrl, offset] = [url, 0];
    const reply = await link.fetch(`${url}${accessRoutes.log}?offset=${offset}`, { signal });
    if (!reply.ok) throw new RunError("SandboxLost", `The operator answered ${reply.status} for the run's log.`);
    const text = await reply.text();
    offset += Buffer.byteLength(text);
    hasAnswered = true;
    for (const line of text.split("\n").filter(Boolean)) onEntry(logEntrySchema.parse(JSON.parse(line)));
  }

  for (; ; await sleep(pollMs, undefined, { signal })) {
    try {
      const { status } = run;
      // Once the runner speaks, status only repeats it.
      const isNews = !status.verdict && status.phase !== "Running" && status.message && status.message !== message;
      if (isNews) onEntry({ from: "run", text: `· ${status.message}\n` });
      message = status.message ?? "";
      await readLog(status);
      if (status.verdict && isCurrent(run)) return status;
      await onStatus?.(status);
      if (status.attempt) heardAt = Date.now();
    } catch (error) {
      const isFinal = error instanceof RunError && error.reason === "SandboxRefused";
      if (isFinal || !hasAnswered || Date.now() - heardAt > outageMs) throw error;
    }
    if (Date.now() - heardAt > outageMs)
      throw new RunError("SandboxRefused", `No operator has taken up ${name}. Is it running?`);
    run = await kubectl.getRun(name).catch((error) => (/NotFound/.test(error.message) ? Promise.reject(error) : run));
  }
}
