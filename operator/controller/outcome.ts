import { emptyReport, type Report } from "../../crds/report.ts";
import type { Reason } from "../../crds/verdict.ts";
import type { Pin } from "../github/pulls.ts";

/** Where one pass over a run has come to. A phase that is done returns nothing instead, and a throw backs off. */
export type Outcome =
  /** A new attempt begins. It is recorded in status before anything is done for it. */
  | { kind: "admitted"; inputsDigest: string }
  | { kind: "pinned"; head: Pin; base: Pin; ownCommits: boolean }
  | { kind: "queued"; position: number; message: string }
  /** It has a place. That too is recorded before its namespace is made. */
  | { kind: "placed" }
  | { kind: "waiting"; phase?: "Provisioning" | "Running"; message: string; recheckMs?: number }
  /** The platform failed, so the attempt says nothing about the change. */
  | { kind: "void"; message: string }
  | { kind: "ended"; report: Report };

export const provisioning = (message: string, recheckMs?: number): Outcome => ({
  kind: "waiting",
  phase: "Provisioning",
  message,
  recheckMs,
});

export const voided = (message: string): Outcome => ({ kind: "void", message });

export const ended = (reason: Reason, message: string): Outcome => ({
  kind: "ended",
  report: emptyReport(reason, message),
});
