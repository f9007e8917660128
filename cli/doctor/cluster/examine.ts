import { imageSchema } from "../../../crds/config.ts";
import { RunError } from "../../../crds/verdict.ts";
import type { ClusterOptions } from "../../cluster/kubectl.ts";
import { type Checks, type Result, runChecks } from "../check.ts";
import { Api } from "./api.ts";
import type { Cluster } from "./cluster.ts";
import { definitions } from "./definitions.ts";
import { findInstallation, type Installation } from "./installation.ts";
import { aggregatedApis, stuckNamespaces } from "./namespaces.ts";
import { networkPolicy } from "./network-policy.ts";
import { nodes } from "./nodes.ts";
import { classes, operator, storage } from "./operator.ts";
import { podSecurity } from "./pod-security.ts";
import { rights } from "./rights.ts";
import { Scratch } from "./scratch.ts";
import { admissionPolicy, reachable, version } from "./server.ts";

export interface ClusterDoctorOptions extends ClusterOptions {
  image?: string;
}

const checks: Checks<Cluster> = {
  version,
  rights,
  "admission-policy": admissionPolicy,
  storage,
  definitions,
  operator,
  classes,
  "aggregated-apis": aggregatedApis,
  "stuck-namespaces": stuckNamespaces,
  "pod-security": podSecurity,
  "network-policy": networkPolicy,
  // After the pods of the last check, which bring up a pool that was scaled to zero.
  nodes,
};

export async function* examineCluster(options: ClusterDoctorOptions, signal: AbortSignal): AsyncGenerator<Result> {
  const { context, namespace, image } = options;
  if (image !== undefined && !imageSchema.safeParse(image).success) {
    throw new RunError("BadUsage", "--image must be an image reference, such as node:24-bookworm-slim.");
  }
  const api = new Api(context, signal);
  let found: Promise<Installation | undefined> | undefined;
  const installation = () => (found ??= findInstallation(api, namespace));
  const cluster = { api, scratch: new Scratch(api), installation, namespace, image };

  for await (const result of runChecks({ reachable }, cluster, signal)) {
    yield result;
    if (result.status !== "ok") return;
  }
  try {
    yield* runChecks(checks, cluster, signal);
  } finally {
    const leftover = await cluster.scratch.remove();
    if (leftover) yield { name: "clean-up", ...leftover };
  }
}
