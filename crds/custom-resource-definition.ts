import { z } from "zod";
import { apiGroup, apiVersionName, specSchema, statusSchema } from "./pull-request-run.ts";

const column = (name: string, type: string, jsonPath: string, priority = 0) => ({ name, type, jsonPath, priority });
const wideOnly = 1;

export function pullRequestRunDefinition() {
  return {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: {
      name: `pullrequestruns.${apiGroup}`,
      // Removing the definition would remove every run with it.
      annotations: { "helm.sh/resource-policy": "keep" },
    },
    spec: {
      group: apiGroup,
      scope: "Namespaced",
      names: {
        kind: "PullRequestRun",
        listKind: "PullRequestRunList",
        plural: "pullrequestruns",
        singular: "pullrequestrun",
        shortNames: ["prr"],
      },
      versions: [
        {
          name: apiVersionName,
          served: true,
          storage: true,
          subresources: { status: {} },
          additionalPrinterColumns: [
            column("Repository", "string", ".spec.repository", wideOnly),
            column("PR", "integer", ".spec.pullRequest"),
            column("Phase", "string", ".status.phase"),
            column("Verdict", "string", ".status.verdict"),
            column("Reason", "string", ".status.reason"),
            column("Blocking", "integer", ".status.findingCounts.blocking"),
            column("Attempt", "integer", ".status.attempt", wideOnly),
            column("Age", "date", ".metadata.creationTimestamp"),
            column("Message", "string", ".status.message", wideOnly),
          ],
          schema: {
            openAPIV3Schema: {
              type: "object",
              description: "Runs a pull request and its merge base in a sandbox, and reports what broke.",
              required: ["spec"],
              properties: {
                apiVersion: { type: "string" },
                kind: { type: "string" },
                metadata: { type: "object" },
                spec: structuralSchema(specSchema),
                status: { ...structuralSchema(statusSchema), default: { observedGeneration: -1 } },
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
