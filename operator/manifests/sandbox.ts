import { apiGroup } from "../../crds/pull-request-run.ts";
import { builderPrefix } from "../../crds/run-api.ts";
import type { Kind } from "../kube/paths.ts";
import type { Settings } from "../settings.ts";

/** All that a manifest may depend on. */
export interface Sandbox {
  namespace: string;
  run: { uid: string; key: string };
  settings: Settings;
  /** The namespace then fits Pod Security `baseline`, not `restricted`. */
  allowsRoot: boolean;
  /** Of the operator's Service. A sandbox has no cluster DNS. */
  operatorAddress: string;
}

export interface Manifest {
  apiVersion: string;
  kind: Kind;
  metadata: { name: string; namespace?: string; labels: Record<string, string>; annotations?: Record<string, string> };
}

export const labelKeys = {
  managedBy: "app.kubernetes.io/managed-by",
  runUid: `${apiGroup}/run-uid`,
  role: `${apiGroup}/role`,
  side: `${apiGroup}/side`,
} as const;

/** Holds the run's `namespace/name`, which a label could not. */
export const runAnnotation = `${apiGroup}/run`;

export type PodRole = "gateway" | "runner" | "side";

/** The run's name is there for people. The uid and the attempt make it unique. */
export function namespaceName({ metadata }: { metadata: { name: string; uid: string } }, attempt: number): string {
  return ["trialrun", slug(metadata.name, 28), metadata.uid.replaceAll("-", "").slice(0, 12), attempt].join("-");
}

export const buildSuffix = "-build";

/** Builders need more than any service may have, so they get a namespace of their own. */
export const buildNamespaceOf = (namespace: string): string => namespace + buildSuffix;

/** Where a side, or a pod of it, lives. */
export const sandboxOf = (sandbox: Sandbox, name: string): Sandbox =>
  name.startsWith(builderPrefix) ? { ...sandbox, namespace: buildNamespaceOf(sandbox.namespace) } : sandbox;

export const slug = (text: string, maxLength: number): string =>
  text
    .replace(/[^a-z0-9]+/g, "-")
    .slice(0, maxLength)
    .replace(/-$/, "");

export function metadataFor(sandbox: Sandbox, name: string, labels: Record<string, string> = {}): Manifest["metadata"] {
  return {
    name,
    namespace: sandbox.namespace,
    labels: { [labelKeys.managedBy]: "trialrun", [labelKeys.runUid]: sandbox.run.uid, ...labels },
  };
}
