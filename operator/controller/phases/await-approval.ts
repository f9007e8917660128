import type { Phase } from "../pass.ts";

/** Approval changes the spec, which is what wakes the run. */
const recheckMs = 3_600_000;

export const awaitApproval: Phase = ({ run }) =>
  run.spec.needsApproval ? { kind: "waiting", message: "Waiting for approval of this commit.", recheckMs } : undefined;
