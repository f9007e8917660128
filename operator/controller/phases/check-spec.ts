import { formatProblems, parseConfigValue } from "../../../crds/config-file.ts";
import { refuseRepository } from "../../policy.ts";
import { ended } from "../outcome.ts";
import type { Phase } from "../pass.ts";

/** What the API server could not check: the administrator's policy and the config overlay. */
export const checkSpec: Phase = ({ run: { metadata, spec }, deps }) => {
  const refusal = refuseRepository(deps.settings.policy, metadata.namespace, spec.repository);
  if (refusal) return ended(refusal.reason, refusal.message);
  const { problems } = parseConfigValue(spec.config, "spec.config");
  return problems && ended("InvalidConfig", `spec.config is invalid.\n${formatProblems(problems)}`);
};
