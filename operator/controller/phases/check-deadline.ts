import { messageOf } from "../../../lib/text.ts";
import { deadlineOf } from "../../run/lifetime.ts";
import { ended } from "../outcome.ts";
import type { Phase } from "../pass.ts";

export const checkDeadline: Phase = async ({ run, files, deps }) => {
  if (deps.now() < deadlineOf(run)) return undefined;
  const late = `No verdict within spec.timeout (${run.spec.timeout}).`;
  return files.submission.exists().then(
    // A report that came in time counts, however late it is read.
    (hasReport) => (hasReport ? undefined : ended("TimedOut", `${late} Last seen: ${run.status.message}`)),
    (error) => ended("StoreUnavailable", `${late} The operator cannot read its store: ${messageOf(error)}`),
  );
};
