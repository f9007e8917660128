import { readFile } from "node:fs/promises";
import { z } from "zod";
import { imageSchema, resourcesSchema } from "../crds/config.ts";
import { hostPatternSchema } from "../crds/mock.ts";

/** The operator's own ports. Its Service uses the same numbers. */
export const operatorPorts = { evidence: 8080, runApi: 8081, canary: 8082 } as const;

const httpUrl = z.url({ protocol: /^https?$/ });
const patterns = z.array(z.string().min(1));
const size = resourcesSchema.shape.memory.unwrap();
const limitsSchema = resourcesSchema.required();
export type Limits = z.infer<typeof limitsSchema>;

export const policySchema = z.strictObject({
  access: z.array(z.strictObject({ namespaces: patterns, repositories: patterns })),
  images: patterns,
  maxServiceResources: limitsSchema,
  maxRunResources: limitsSchema,
  maxPodDisk: size,
  downloadHosts: z.array(hostPatternSchema),
  maxDownloadSize: size,
  maxEvidenceSize: size,
});
export type Policy = z.infer<typeof policySchema>;

export const sandboxSettingsSchema = z.strictObject({
  toolchainImage: imageSchema,
  runtimeClassName: z.string(),
  resources: z.strictObject({
    service: limitsSchema,
    gateway: limitsSchema,
    runner: limitsSchema,
    browser: limitsSchema,
  }),
});

/** The chart writes these from its values. Defaults live there, and nowhere else. */
export const settingsSchema = z.strictObject({
  operator: z.strictObject({
    namespace: z.string(),
    service: z.string(),
    serviceAccount: z.string(),
    podLabels: z.record(z.string(), z.string()),
    sandboxClusterRole: z.string(),
    image: imageSchema,
    imagePullPolicy: z.enum(["Always", "IfNotPresent", "Never"]),
    dataDir: z.string(),
  }),
  github: z.strictObject({ url: httpUrl, apiUrl: httpUrl, tokenFile: z.string().optional() }),
  evidence: z.strictObject({ publicUrl: httpUrl.optional() }),
  policy: policySchema,
  sandbox: sandboxSettingsSchema,
});
export type Settings = z.infer<typeof settingsSchema>;

export async function loadSettings(file: string): Promise<Settings> {
  const parsed = settingsSchema.safeParse(JSON.parse(await readFile(file, "utf8")));
  if (!parsed.success) throw new Error(`The settings in ${file} are invalid:\n${z.prettifyError(parsed.error)}`);
  return parsed.data;
}
