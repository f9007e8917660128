import { apiGroup, rerunAnnotation } from "../../crds/pull-request-run.ts";
import type { Metadata } from "../../crds/resource-fields.ts";
import type { Settings } from "../settings.ts";
import type { AuditEntry } from "./entry.ts";

/** The chart's admission policy keeps the authenticated username here. Without that policy, anybody can write it. */
export const changedByAnnotation = `${apiGroup}/changed-by`;

interface ManagedFields {
  manager?: string;
  time?: string;
  fieldsV1?: { "f:spec"?: object; "f:metadata"?: { "f:annotations"?: Record<string, object> } };
}

const ownsInputs = ({ fieldsV1: fields }: ManagedFields) =>
  fields?.["f:spec"] || fields?.["f:metadata"]?.["f:annotations"]?.[`f:${rerunAnnotation}`];

/** Who last changed a resource's spec or its rerun annotation. */
export function changedBy(
  { annotations, managedFields = [] }: Metadata & { managedFields?: ManagedFields[] },
  { audit, operator }: Settings,
): AuditEntry["actor"] {
  const name = audit?.trustsStamp && annotations?.[changedByAnnotation];
  if (name === `system:serviceaccount:${operator.namespace}:${operator.serviceAccount}`) return { via: "operator" };
  if (name) return { via: "kubernetes", name };
  // Times are in whole seconds. Of two in the same one, the manager of the spec has most likely come first.
  const order = (entry: ManagedFields) => `${entry.time} ${entry.fieldsV1?.["f:spec"] ? 0 : 1}`;
  const managers = managedFields.filter(ownsInputs).sort((a, b) => order(a).localeCompare(order(b)));
  return { via: "field-manager", name: managers.at(-1)?.manager };
}
