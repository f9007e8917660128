import { createHash } from "node:crypto";
import type { FindingKind } from "../../crds/report.ts";
import type { Observation } from "../session/observation.ts";

export interface Failure {
  kind: FindingKind;
  /** With `kind`, says whether two failures are the same. It holds nothing that varies between runs. */
  key: string;
  title: string;
  expected: string;
  actual: string;
  /** What the app printed about it. */
  log?: string;
  /** The error behind it, where the app gave one. */
  error?: string;
  /** Text in which to look for a stack trace. */
  stack?: string;
  /** What the source of the line at fault tends to have. */
  telltale?: RegExp;
  /** The step could not be carried out at all. */
  blocked?: boolean;
}

export type FailureKey = Pick<Failure, "kind" | "key">;

/** `log` is what the servers printed during the step. */
export type Check = (observation: Observation & { log: string }) => Failure[];

export const isSameFailure = (a: FailureKey, b: FailureKey): boolean => a.kind === b.kind && a.key === b.key;

export const isFatal = ({ kind }: FailureKey): boolean => kind === "crash" || kind === "hang";

/** Whether base's failure in the same step is as bad or worse: turning a crash into a 500 breaks nothing. */
export function isOutdoneBy(failure: FailureKey, onBase: FailureKey): boolean {
  if (failure.kind === "logged-error") return isFatal(onBase) || /^(server|page|logged)-error$/.test(onBase.kind);
  return (isFatal(failure) || failure.kind === "server-error") && isFatal(onBase);
}

/** A digest, so that it can be stored although the key may hold a secret. */
export const idOf = ({ kind, key }: FailureKey): string =>
  createHash("sha256").update(`${kind}\n${key}`).digest("hex").slice(0, 10);
