import type { V1APIGroupList, V1APIResourceList, VersionInfo } from "@kubernetes/client-node";
import semver from "semver";
import { messageOf } from "../../../lib/text.ts";
import { failure, type Outcome, ok, undecided, warning } from "../check.ts";
import type { Cluster } from "./cluster.ts";

/** As in the chart's Chart.yaml. */
export const oldestKubernetes = "1.29.0";

/** Unlike /version, discovery needs a login. */
export const reachable = ({ api }: Cluster): Promise<Outcome> =>
  api.raw("/api").then(
    () => ok("The API server answers, and knows you"),
    (error) => failure(messageOf(error), "Check kubectl's context and your login, or choose another with --context."),
  );

export const version = async ({ api }: Cluster): Promise<Outcome> =>
  judgeVersion((await api.raw<VersionInfo>("/version")).gitVersion);

export function judgeVersion(gitVersion: string): Outcome {
  const number = semver.coerce(gitVersion);
  const cure = `The chart needs Kubernetes ${oldestKubernetes} or later.`;
  if (!number) return undecided(`The server calls its version ${gitVersion}.`, cure);
  return semver.gte(number, oldestKubernetes)
    ? ok(`Kubernetes ${gitVersion}`)
    : failure(`Kubernetes ${gitVersion} is too old.`, cure);
}

export async function admissionPolicy({ api }: Cluster): Promise<Outcome> {
  const wanted = "admissionregistration.k8s.io/v1";
  const { groups } = await api.raw<V1APIGroupList>("/apis");
  const hasGroup = groups.some(({ versions }) => versions.some(({ groupVersion }) => groupVersion === wanted));
  const resources = hasGroup ? (await api.raw<V1APIResourceList>(`/apis/${wanted}`)).resources : [];
  return resources.some(({ kind }) => kind === "ValidatingAdmissionPolicy")
    ? ok("ValidatingAdmissionPolicy is served")
    : warning(
        `${wanted} has no ValidatingAdmissionPolicy, so nothing confines the operator to its own namespaces.`,
        "Upgrade to Kubernetes 1.30 or later.",
      );
}
