import type { V1APIService, V1Namespace } from "@kubernetes/client-node";
import { plural } from "../../../lib/text.ts";
import { type Outcome, ok, warning } from "../check.ts";
import type { Cluster } from "./cluster.ts";

const stuckAfterMinutes = 5;
const maxNamed = 3;

export const aggregatedApis = async ({ api }: Cluster) => judgeApis(await api.list("apiservices"));

export function judgeApis(services: V1APIService[]): Outcome {
  const down = services
    .filter(({ status }) => !status?.conditions?.some(({ type, status }) => type === "Available" && status === "True"))
    .map(({ metadata }) => metadata?.name);
  return down.length === 0
    ? ok("Every API is available")
    : warning(
        `Not available: ${down.join(", ")}.`,
        "Mend or delete each such APIService. Until then no namespace finishes terminating.",
      );
}

export const stuckNamespaces = async ({ api }: Cluster) => judgeNamespaces(await api.list("namespaces"), Date.now());

export function judgeNamespaces(namespaces: V1Namespace[], now: number): Outcome {
  const stuck = namespaces.filter(
    ({ metadata }) => now - new Date(metadata?.deletionTimestamp ?? now).getTime() > stuckAfterMinutes * 60_000,
  );
  if (stuck.length === 0) return ok("No namespace is stuck terminating");
  const named = stuck.slice(0, maxNamed).map(({ metadata, status }) => {
    const blocker = status?.conditions?.findLast((condition) => condition.status === "True")?.message;
    return blocker ? `${metadata?.name} (${blocker})` : metadata?.name;
  });
  return warning(
    `${plural(stuck.length, "namespace")} terminating for over ${stuckAfterMinutes} minutes: ${named.join(", ")}.`,
    "Remove what blocks them. It may hold up sandboxes in the same way.",
  );
}
