import type { SideRole } from "../../../crds/report.ts";
import type { RunStep } from "../../../crds/step.ts";
import { showsStack } from "../../checks/crash.ts";
import { errorLine, normaliseError } from "../../checks/normalise.ts";
import type { Seen } from "../explorer.ts";
import type { Command } from "./command.ts";

export interface Result {
  /** Absent when the command did not end by itself. */
  code?: number;
  stdout: string;
  stderr: string;
  /** The files that it wrote, where the probe watched for them. */
  written: string[];
}

export interface Outcome extends Record<SideRole, Result>, Pick<Seen, "failed" | "reachedMore"> {
  command: Command;
  /** What leads up to the call, from fresh data. */
  before: RunStep[];
  call: RunStep;
}

const timedOut = 124;

/** Any other ending would cut a replay short. */
export const hasEndedWell = ({ code, stderr }: Result): boolean =>
  code === 0 || (code !== undefined && !showsStack(stderr));

export function resultOf(seen: Seen, listing: Seen | undefined, side: SideRole): Result {
  const { exit, stdout = "", stderr = "" } = seen[side].command ?? {};
  const paths = listing?.[side].command?.stdout.split("\n").filter(Boolean) ?? [];
  const code = exit && exit.code !== timedOut ? (exit.code ?? 128) : undefined;
  return { code, stdout, stderr, written: paths.map((path) => path.replace(/^\.\//, "")) };
}

export const outputOf = ({ stdout, stderr }: Result): string => `${stdout}${stderr}`.trimEnd();

export const differ = (a: Result, b: Result): boolean => outputOf(a) !== outputOf(b);

export const errorOf = ({ stderr }: Result): string => normaliseError(errorLine(stderr) ?? "");
