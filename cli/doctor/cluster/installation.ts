import type { V1ConfigMap, V1Deployment } from "@kubernetes/client-node";
import { z } from "zod";
import { parseJson } from "../../../lib/json.ts";
import { messageOf } from "../../../lib/text.ts";
import { sandboxSettingsSchema } from "../../../operator/settings.ts";
import { CannotTell } from "../check.ts";
import type { Api } from "./api.ts";

/** Only what the checks need, with defaults, since the operator may be older or newer than this CLI. */
const sandboxSchema = z.object({
  runtimeClassName: z.string().default(""),
  priorityClassName: z.string().default(""),
  nodeSelector: z.record(z.string(), z.string()).default({}),
  tolerations: sandboxSettingsSchema.shape.tolerations.default([]),
  resources: z.object({ service: z.object({ memory: z.string() }) }).default({ service: { memory: "1Gi" } }),
});

/** As the chart would install it. */
export const defaultSandbox = sandboxSchema.parse({});

const settingsSchema = z.object({
  operator: z.object({ image: z.string(), imagePullPolicy: z.string() }),
  sandbox: sandboxSchema,
});

export interface Installation extends z.infer<typeof settingsSchema> {
  name: string;
  namespace: string;
  deployment: V1Deployment;
}

/** Nothing when the chart is not installed. */
export async function findInstallation(api: Api, within?: string): Promise<Installation | undefined> {
  const scope = within ? `--namespace=${within}` : "--all-namespaces";
  const [deployment, ...others] = await api
    .list<V1Deployment>("deployments.apps", scope, "--selector=app.kubernetes.io/name=trialrun")
    .catch((error) => {
      throw within ? error : new CannotTell(messageOf(error), "Name the operator's namespace with --namespace.");
    });
  if (!deployment) return undefined;
  if (others.length > 0) {
    const names = [deployment, ...others].map(({ metadata }) => `${metadata?.namespace}/${metadata?.name}`);
    throw new CannotTell(`There are several operators: ${names.join(", ")}.`, "Choose one with --namespace.");
  }

  const { name = "", namespace = "" } = deployment.metadata ?? {};
  const configMap = await api.find<V1ConfigMap>("configmap", name, namespace);
  const settings = settingsSchema.safeParse(parseJson(configMap?.data?.["settings.json"] ?? "")).data;
  if (settings) return { name, namespace, deployment, ...settings };
  throw new CannotTell(`The ConfigMap ${namespace}/${name} holds no settings.`, "Put it back with helm upgrade.");
}
