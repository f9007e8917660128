import { existsSync } from "node:fs";
import { imageWorkDir, isolationExitCodes, podEnv, ports, requiredEnv } from "../../crds/sandbox-pods.ts";
import { canDial, httpOrigin } from "../../lib/sockets.ts";
import { canaryEndpoint, checkIsolation } from "./check.ts";
import { installSupervisor, prepareForImage } from "./install-supervisor.ts";

const patienceMs = 20_000;
/** Far above a round trip inside a cluster. A policy that drops packets makes each attempt take this long. */
const connectMs = 700;

const canary = canaryEndpoint(requiredEnv(podEnv.canary));
const gateway = httpOrigin({ host: requiredEnv(podEnv.gatewayAddress), port: ports.gatewayCheck });

const result = await checkIsolation(
  {
    reachesCanary: () => canDial(canary, connectMs),
    canaryIsUp: () =>
      fetch(`${gateway}/canary`, { signal: AbortSignal.timeout(3000) })
        .then(async (response) => ((await response.json()) as { up?: boolean }).up === true)
        .catch(() => false),
  },
  patienceMs,
);

if (result === "enforced") {
  const [toolsDir, ...mountKinds] = process.argv.slice(2);
  if (toolsDir) await installSupervisor(toolsDir);
  if (existsSync(imageWorkDir)) await prepareForImage(mountKinds);
  console.log("The network policy holds.");
} else {
  console.log(
    result === "notEnforced"
      ? "This pod reached a port that its NetworkPolicy forbids, so the cluster does not enforce network policies."
      : "This pod could not reach the gateway, or the gateway could not reach the operator's canary.",
  );
  process.exitCode = isolationExitCodes[result];
}
