import { inputsDigestOf } from "../lifetime.ts";
import { ended } from "../outcome.ts";
import type { Phase } from "../pass.ts";

/** Starts the first attempt, supersedes one whose inputs have changed, and ends one whose run is being deleted. */
export const admit: Phase = ({ run }) => {
  if (run.metadata.deletionTimestamp) {
    return run.status.verdict ? undefined : ended("Interrupted", "The run was deleted before it had finished.");
  }
  const inputsDigest = inputsDigestOf(run);
  return inputsDigest === run.status.inputsDigest ? undefined : { kind: "admitted", inputsDigest };
};
