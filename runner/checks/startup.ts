import type { StageFailure } from "../side/service.ts";
import type { Failure } from "./failure.ts";
import { errorLine, lastLines } from "./normalise.ts";

export function startupFailure({ service, stage, command, what, log }: StageFailure): Failure {
  const error = errorLine(log);
  const isBuild = stage === "install" || stage === "build";
  return {
    kind: isBuild ? "build-failure" : "start-failure",
    key: `${service} ${stage}`,
    title: `The ${service} service does not ${stage}${error ? `: ${error}` : ""}`,
    expected: `"${command}" ${stage === "start" ? "starts a server that gets ready" : "succeeds"}`,
    actual: `It ${what}${error ? `: ${error}` : ""}`,
    log: lastLines(log, 30),
  };
}
