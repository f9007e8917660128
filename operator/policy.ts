import picomatch from "picomatch";
import type { Refusal, SideRequest } from "../crds/run-api.ts";
import type { Reason } from "../crds/verdict.ts";
import { parseImage } from "../lib/image-reference.ts";
import { mirroredName } from "./air-gap/image-mirror.ts";
import { bytesOf, millicoresOf } from "./quantity.ts";
import { canonicalRepository } from "./repository.ts";
import type { ModelSettings, Policy, Settings } from "./settings.ts";
import type { Grant } from "./store/attempt-files.ts";

export type PolicyRefusal = Refusal & { reason: Reason };

export const matchesAny = (text: string, patterns: string[]) =>
  patterns.some((pattern) => picomatch.isMatch(text, pattern, { dot: true, nocase: true, nonegate: true }));

function rulesFor({ access }: Policy, namespace: string, repository: string): Policy["access"] {
  const url = URL.canParse(repository) ? canonicalRepository(repository) : "";
  return access.filter((rule) => matchesAny(namespace, rule.namespaces) && matchesAny(url, rule.repositories));
}

export const allowsRoot = (policy: Policy, namespace: string, repository: string): boolean =>
  rulesFor(policy, namespace, repository).some(({ baseline }) => baseline);

export function refuseRepository(policy: Policy, namespace: string, repository: string): PolicyRefusal | undefined {
  if (rulesFor(policy, namespace, repository).length > 0) return undefined;
  return {
    reason: "RepositoryNotAllowed",
    message: `Namespace ${namespace} may not run ${repository}. An administrator can allow it in the Helm value policy.access.`,
  };
}

type Asker = Pick<Grant, "repository" | "ownCommits" | "upload">;

/** The model that serves a run, or why none does. A stranger's text would spend the administrator's tokens. */
export function modelFor({ model }: Settings, asker: Asker): { model?: ModelSettings; whyNot?: string } {
  if (!model) return { whyNot: "the Helm value model.name is not set" };
  if (!matchesAny(asker.repository, model.repositories)) {
    return { whyNot: "the Helm value model.repositories does not list this repository" };
  }
  if (asker.ownCommits || model.forks) return { model };
  return { whyNot: "this code may be a fork's, and the Helm value model.forks is off" };
}

/** As with a registry's login, but not on an uploader's word: nothing shows that an upload is of its repository. */
export function telemetryServicesFor({ telemetry }: Settings, { repository, ownCommits, upload }: Asker): string[] {
  if (!telemetry || !ownCommits || upload) return [];
  const own = telemetry.services.filter(({ repositories }) => matchesAny(repository, repositories));
  return [...new Set(own.flatMap(({ names }) => names))];
}

type Service = SideRequest["services"][number];
type Rules = Pick<Settings, "policy" | "sandbox" | "builds" | "registries" | "mirrors"> & {
  allowsRoot?: boolean;
  /** References by digest that the operator has given this attempt, for names that it allowed. */
  pinned?: string[];
};
type ServiceCheck = (service: Service, rules: Rules) => PolicyRefusal | undefined;

export function refuseImage(image: string, rules: Rules): PolicyRefusal | undefined {
  const { policy, sandbox, builds, pinned = [] } = rules;
  if (image === sandbox.toolchainImage || pinned.includes(image)) return undefined;
  const refusal = (why: string) => ({
    reason: "ImageNotAllowed" as const,
    message: `The run asks for the image ${image}, which ${why}.`,
  });
  const [asked, built] = [parseImage(mirroredName(rules, image)), parseImage(builds.repository)];
  if (built && asked?.host === built.host && asked.name === built.name) return refusal("another run has built");
  return matchesAny(image, policy.images) ? undefined : refusal("the Helm value policy.images does not allow");
}

const imageNotAllowed: ServiceCheck = ({ image }, rules) => refuseImage(image, rules);

const rootNotAllowed: ServiceCheck = ({ name, container }, { allowsRoot }) =>
  container?.uid !== 0 || allowsRoot
    ? undefined
    : {
        reason: "ImageNotAllowed",
        message: `Service ${name} asks for root, which needs baseline in the Helm value policy.access.`,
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

const serviceChecks = [
  imageNotAllowed,
  rootNotAllowed,
  asksForTooMuch("cpu", millicoresOf),
  asksForTooMuch("memory", bytesOf),
];

export const refuseSide = (rules: Rules, request: SideRequest): PolicyRefusal | undefined =>
  request.services.flatMap((service) => serviceChecks.map((check) => check(service, rules))).find(Boolean);
