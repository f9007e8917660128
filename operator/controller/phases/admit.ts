import { inputsDigestOf } from "../../run/lifetime.ts";
import { ended } from "../outcome.ts";
import type { Phase } from "../pass.ts";

/** Starts the first attempt, supersedes one whose inputs have changed, and ends one that cannot go on. */
export const admit: Phase = ({ run, deps }) => {
  if (run.metadata.deletionTimestamp || deps.isUninstalling) {
    const cause = deps.isUninstalling ? "Trialrun was uninstalled before the run" : "The run was deleted before it";
    return run.status.verdict ? undefined : ended("Interrupted", `${cause} had finished.`);
  }
  const inputsDigest = inputsDigestOf(run);
  return inputsDigest === run.status.inputsDigest ? undefined : { kind: "admitted", inputsDigest };
};
