import { z } from "zod";
import { apiGroup, apiVersionName, specSchema, statusSchema } from "./pull-request-run.ts";
import { watchSpecSchema, watchStatusSchema } from "./watched-repository.ts";

const column = (name: string, type: string, jsonPath: string, priority = 0) => ({ name, type, jsonPath, priority });
const wideOnly = 1;
const age = column("Age", "date", ".metadata.creationTimestamp");

export const pullRequestRunDefinition = () =>
  definition({
    kind: "PullRequestRun",
    plural: "pullrequestruns",
    shortName: "prr",
    description: "Runs a pull request and its merge base in a sandbox, and reports what broke.",
    spec: specSchema,
    status: statusSchema,
    columns: [
      column("Repository", "string", ".spec.repository", wideOnly),
      column("PR", "integer", ".spec.pullRequest"),
      column("Phase", "string", ".status.phase"),
      column("Verdict", "string", ".status.verdict"),
      column("Reason", "string", ".status.reason"),
      column("Blocking", "integer", ".status.findingCounts.blocking"),
      column("Attempt", "integer", ".status.attempt", wideOnly),
      age,
      column("Message", "string", ".status.message", wideOnly),
    ],
  });

const ready = (field: string) => `.status.conditions[?(@.type=="Ready")].${field}`;

export const watchedRepositoryDefinition = () =>
  definition({
    kind: "WatchedRepository",
    plural: "watchedrepositories",
    shortName: "wrepo",
    description: "Keeps a PullRequestRun for each open pull request of a repository on GitHub.",
    spec: watchSpecSchema,
    status: watchStatusSchema,
    columns: [
      column("Repository", "string", ".spec.repository"),
      column("Ready", "string", ready("status")),
      column("Reason", "string", ready("reason")),
      column("Open", "integer", ".status.openPullRequests"),
      age,
      column("Message", "string", ready("message"), wideOnly),
    ],
  });

interface Resource {
  kind: string;
  plural: string;
  shortName: string;
  description: string;
  spec: z.ZodType;
  status: z.ZodType;
  columns: ReturnType<typeof column>[];
}

function definition({ kind, plural, shortName, description, spec, status, columns }: Resource) {
  return {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: {
      name: `${plural}.${apiGroup}`,
      // Removing the definition would remove every object with it.
      annotations: { "helm.sh/resource-policy": "keep" },
    },
    spec: {
      group: apiGroup,
      scope: "Namespaced",
      names: { kind, listKind: `${kind}List`, plural, singular: kind.toLowerCase(), shortNames: [shortName] },
      versions: [
        {
          name: apiVersionName,
          served: true,
          storage: true,
          subresources: { status: {} },
          additionalPrinterColumns: columns,
          schema: {
            openAPIV3Schema: {
              type: "object",
              description,
              required: ["spec"],
              properties: {
                apiVersion: { type: "string" },
                kind: { type: "string" },
                metadata: { type: "object" },
                spec: structuralSchema(spec),
                status: { ...structuralSchema(status), default: { observedGeneration: -1 } },
              },
            },
          },
        },
      ],
    },
  };
}

function structuralSchema(schema: z.ZodType) {
  return z.toJSONSchema(schema, {
    target: "openapi-3.0",
    io: "input",
    override({ jsonSchema }) {
      // Kubernetes refuses this beside `properties`, and deals with unknown fields itself.
      delete jsonSchema.additionalProperties;
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
    },
  });
}
