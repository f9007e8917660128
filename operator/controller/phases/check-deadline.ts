import { deadlineOf } from "../lifetime.ts";
import { ended } from "../outcome.ts";
import type { Phase } from "../pass.ts";

export const checkDeadline: Phase = async ({ run, files, deps }) => {
  // A report that came in time counts, however late it is read.
  if (deps.now() < deadlineOf(run) || (await files.submission.exists())) return undefined;
  return ended("TimedOut", `No verdict within spec.timeout (${run.spec.timeout}). Last seen: ${run.status.message}`);
};
