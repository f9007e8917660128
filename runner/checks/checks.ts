import type { Observation } from "../session/observation.ts";
import { textOf } from "../supervisor/client.ts";
import { commandCrash, serverCrash } from "./crash.ts";
import { brokenExpectation } from "./expectation.ts";
import { failedUpgrade } from "./failed-upgrade.ts";
import type { Check, Failure } from "./failure.ts";
import { hang } from "./hang.ts";
import { hydrationError } from "./hydration-error.ts";
import { leakedDecoy } from "./leaked-decoy.ts";
import { loggedError } from "./logged-error.ts";
import { missingAsset } from "./missing-asset.ts";
import { pageError } from "./page-error.ts";
import { serverError } from "./server-error.ts";
import { testFailure } from "./test-failure.ts";

/** After one of these, whatever else the step shows is its effect. */
const fatalChecks: Check[] = [failedUpgrade, serverCrash, commandCrash, hang];
/** Likeliest cause first. */
const otherChecks: Check[] = [
  serverError,
  hydrationError,
  pageError,
  loggedError,
  leakedDecoy,
  missingAsset,
  testFailure,
  brokenExpectation,
];

export function runChecks(seen: Observation): Failure[] {
  const observation = { ...seen, log: textOf(seen.output) };
  const fatal = fatalChecks.map((check) => check(observation)).find((failures) => failures.length > 0);
  return fatal ?? otherChecks.flatMap((check) => check(observation));
}
