import type { V1CustomResourceDefinition } from "@kubernetes/client-node";
import { pullRequestRunDefinition, watchedRepositoryDefinition } from "../../../crds/custom-resource-definition.ts";
import { failure, type Outcome, ok, warning } from "../check.ts";
import type { Cluster } from "./cluster.ts";

interface Schema {
  properties?: Record<string, Schema>;
  items?: Schema;
  enum?: unknown[];
}

const cure = "Upgrade the chart. With installCRD set to false, apply the files in crds/generated.";
const maxNamed = 5;

export async function definitions({ api, installation }: Cluster): Promise<Outcome> {
  const absent: string[] = [];
  const lacking: string[] = [];
  for (const { metadata, spec } of [pullRequestRunDefinition(), watchedRepositoryDefinition()]) {
    const present = await api.find<V1CustomResourceDefinition>("customresourcedefinition", metadata.name);
    if (!present) absent.push(metadata.name);
    for (const { name, schema } of present ? spec.versions : []) {
      const served = present?.spec.versions.find((version) => version.served && version.name === name)?.schema;
      lacking.push(
        ...missingFrom(served?.openAPIV3Schema as Schema, schema.openAPIV3Schema as Schema, spec.names.kind),
      );
    }
  }
  if (absent.length + lacking.length === 0) return ok("Both are present, and as new as this CLI");

  const more = lacking.length > maxNamed ? ` and ${lacking.length - maxNamed} more` : "";
  const seen =
    absent.length > 0
      ? `The cluster lacks ${absent.join(" and ")}.`
      : `They are older than this CLI, and lack ${lacking.slice(0, maxNamed).join(", ")}${more}.`;
  return (await installation()) ? failure(seen, cure) : warning(seen, "helm install brings them.");
}

/** The fields, and the choices for them, that an API server with `served` would drop or refuse. */
export function missingFrom(served: Schema | undefined, wanted: Schema, path: string): string[] {
  if (!served) return [path];
  const choices = wanted.enum?.filter((choice) => served.enum && !served.enum.includes(choice)) ?? [];
  return [
    ...choices.map((choice) => `${path}=${choice}`),
    ...(wanted.items ? missingFrom(served.items, wanted.items, `${path}[]`) : []),
    ...Object.entries(wanted.properties ?? {}).flatMap(([name, field]) =>
      missingFrom(served.properties?.[name], field, `${path}.${name}`),
    ),
  ];
}
