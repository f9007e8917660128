import picomatch from "picomatch";
import type { Refusal, SideRequest } from "../crds/run-api.ts";
import type { Reason } from "../crds/verdict.ts";
import { bytesOf, millicoresOf } from "./quantity.ts";
import { canonicalRepository } from "./repository.ts";
import type { Policy, Settings } from "./settings.ts";

export type PolicyRefusal = Refusal & { reason: Reason };

const matchesAny = (text: string, patterns: string[]) =>
  patterns.some((pattern) => picomatch.isMatch(text, pattern, { dot: true, nocase: true, nonegate: true }));

export function refuseRepository(policy: Policy, namespace: string, repository: string): PolicyRefusal | undefined {
  const url = URL.canParse(repository) ? canonicalRepository(repository) : "";
  if (policy.access.some((rule) => matchesAny(namespace, rule.namespaces) && matchesAny(url, rule.repositories))) {
    return undefined;
  }
  return {
    reason: "RepositoryNotAllowed",
    message: `Namespace ${namespace} may not run ${repository}. An administrator can allow it in the Helm value policy.access.`,
  };
}

type Service = SideRequest["services"][number];
type Rules = Pick<Settings, "policy" | "sandbox">;
type ServiceCheck = (service: Service, rules: Rules) => PolicyRefusal | undefined;

const imageNotAllowed: ServiceCheck = ({ name, image }, { policy, sandbox }) =>
  image === sandbox.toolchainImage || matchesAny(image, policy.images)
    ? undefined
    : {
        reason: "ImageNotAllowed",
        message: `Service ${name} asks for the image ${image}, which the Helm value policy.images does not allow.`,
      };

const asksForTooMuch =
  (resource: "cpu" | "memory", amountOf: (quantity: string) => number): ServiceCheck =>
  ({ name, resources }, { policy }) => {
    const [asked, most] = [resources?.[resource], policy.maxServiceResources[resource]];
    if (asked === undefined || amountOf(asked) <= amountOf(most)) return undefined;
    return {
      reason: "ResourcesNotAllowed",
      message: `Service ${name} asks for ${resource} ${asked}, and the Helm value policy.maxServiceResources allows ${most}.`,
    };
  };

const serviceChecks = [imageNotAllowed, asksForTooMuch("cpu", millicoresOf), asksForTooMuch("memory", bytesOf)];

export const refuseSide = (rules: Rules, request: SideRequest): PolicyRefusal | undefined =>
  request.services.flatMap((service) => serviceChecks.map((check) => check(service, rules))).find(Boolean);
