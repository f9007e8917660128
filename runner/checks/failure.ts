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
  /** The step could not be carried out at all. */
  blocked?: boolean;
}

export type Check = (observation: Observation) => Failure[];

export const isSameFailure = (a: Pick<Failure, "kind" | "key">, b: Pick<Failure, "kind" | "key">): boolean =>
  a.kind === b.kind && a.key === b.key;

export const idOf = ({ kind, key }: Failure): string =>
  createHash("sha256").update(`${kind}\n${key}`).digest("hex").slice(0, 10);
