import type { Phase } from "../pass.ts";

/** No namespace is made before the run has a place. */
export const awaitTurn: Phase = ({ run, deps, admission }) => {
  if (run.status.namespace) return undefined;
  const standing = admission.standingOf(run);
  if (standing === "granted") return { kind: "placed" };
  // The end of this pass counts it.
  if (!standing) return { kind: "waiting", message: run.status.message ?? "", recheckMs: 0 };
  const { position, limit } = standing;
  const places = `${limit === "maxRuns" ? "All" : "This repository's"} places are taken`;
  const value = `the Helm value queue.${limit} is ${deps.settings.queue[limit]}`;
  const message = `Number ${position} in the queue. ${places}: ${value}, and kept and terminating sandboxes count.`;
  return { kind: "queued", position, message };
};
