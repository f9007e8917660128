import { setTimeout as sleep } from "node:timers/promises";

export interface IsolationProbes {
  /** Whether this pod can connect to the canary. */
  reachesCanary(): Promise<boolean>;
  /** Whether the gateway can be reached, and can itself connect to the canary. */
  canaryIsUp(): Promise<boolean>;
}

export type IsolationResult = "enforced" | "notEnforced" | "undecided";

const blockedInARow = 3;

/**
 * A blocked connection proves a policy only while the network works and the canary is up, so each is checked on both
 * sides of the attempt. A new pod may run unprotected for a moment, so an open way counts only once the time is up.
 */
export async function checkIsolation(probes: IsolationProbes, patienceMs: number): Promise<IsolationResult> {
  const deadline = Date.now() + patienceMs;
  let blocked = 0;
  let reached = false;
  let wasUp = await probes.canaryIsUp();
  do {
    reached = await probes.reachesCanary();
    const isUp = await probes.canaryIsUp();
    blocked = !reached && wasUp && isUp ? blocked + 1 : 0;
    if (blocked >= blockedInARow) return "enforced";
    wasUp = isUp;
    await sleep(blocked > 0 ? 50 : 250);
  } while (Date.now() < deadline || blocked > 0);
  return reached ? "notEnforced" : "undecided";
}

export function canaryEndpoint(hostAndPort: string): { host: string; port: number } {
  const colon = hostAndPort.lastIndexOf(":");
  return { host: hostAndPort.slice(0, colon).replace(/^\[|\]$/g, ""), port: Number(hostAndPort.slice(colon + 1)) };
}
