/**
 * The two pods of `helm test`. They differ only in their NetworkPolicy, which lets the `open` one reach the operator's
 * canary and not the `confined` one.
 */
import { setTimeout as sleep } from "node:timers/promises";
import { podEnv, requiredEnv } from "../../crds/sandbox-pods.ts";
import { canDial, httpOrigin } from "../../lib/sockets.ts";
import { canaryEndpoint, checkIsolation } from "./check.ts";

const patienceMs = 20_000;
const connectMs = 700;

const canary = canaryEndpoint(requiredEnv(podEnv.canary));
const health = `${httpOrigin({ host: canary.host, port: Number(requiredEnv("TRIALRUN_HEALTH_PORT")) })}/healthz`;
const silent = `The operator does not answer at ${health}. Look at its pod and its log.`;

const reachesCanary = () => canDial(canary, connectMs);
const answers = () =>
  fetch(health, { signal: AbortSignal.timeout(3000) }).then(
    ({ ok }) => ok,
    () => false,
  );

/** The policies that let a new pod through may take a moment. */
async function soon(holds: () => Promise<boolean>): Promise<boolean> {
  for (const deadline = Date.now() + patienceMs; Date.now() < deadline; await sleep(250)) {
    if (await holds()) return true;
  }
  return false;
}

async function problemWhenOpen(): Promise<string | undefined> {
  if (!(await soon(answers))) return silent;
  return (await soon(reachesCanary)) ? undefined : "The operator's canary cannot be reached, so no run could start.";
}

async function problemWhenConfined(): Promise<string | undefined> {
  return {
    enforced: undefined,
    undecided: silent,
    notEnforced:
      "This pod reached a port that its NetworkPolicy forbids. Either the cluster does not enforce network policies, " +
      "or another policy in this namespace lets every pod out. trialrun doctor --cluster tells which.",
  }[await checkIsolation({ reachesCanary, canaryIsUp: answers }, patienceMs)];
}

const isConfined = process.argv[2] === "confined";
const problem = await (isConfined ? problemWhenConfined() : problemWhenOpen());
console.log(problem ?? (isConfined ? "The network policy holds." : "The operator answers."));
process.exitCode = problem ? 1 : 0;
