import { readFile } from "node:fs/promises";
import { z } from "zod";
import { imageSchema, resourcesSchema } from "../crds/config.ts";
import { hostPatternSchema } from "../crds/mock.ts";
import { tokenLimitFieldSchema } from "../crds/run-api.ts";
import { durationPattern } from "../lib/duration.ts";
import { mirrorsSchema, proxySchema } from "./air-gap/settings.ts";
import { signOnSchema } from "./sign-on/settings.ts";
import { retentionSchema, storageSchema } from "./store/settings.ts";

/** The operator's own ports. Its Service uses the same numbers. */
export const operatorPorts = {
  evidence: 8080,
  runApi: 8081,
  canary: 8082,
  pull: 8083,
  preview: 8084,
  webhook: 8085,
  /** Health and metrics, which each replica answers for itself. */
  metrics: 8086,
} as const;

const httpUrl = z.url({ protocol: /^https?$/ });
const patterns = z.array(z.string().min(1));
const duration = z.string().regex(durationPattern).regex(/[1-9]/);
const size = resourcesSchema.shape.memory.unwrap();
const limitsSchema = resourcesSchema.required();
export type Limits = z.infer<typeof limitsSchema>;

export const policySchema = z.strictObject({
  access: z.array(z.strictObject({ namespaces: patterns, repositories: patterns, baseline: z.boolean().optional() })),
  images: patterns,
  maxServiceResources: limitsSchema,
  maxRunResources: limitsSchema,
  maxSides: z.int().min(2),
  maxPodDisk: size,
  downloadHosts: z.array(hostPatternSchema),
  maxDownloadSize: size,
  maxEvidenceSize: size,
});
export type Policy = z.infer<typeof policySchema>;

export const sandboxSettingsSchema = z.strictObject({
  toolchainImage: imageSchema,
  runtimeClassName: z.string(),
  nodeSelector: z.record(z.string(), z.string()),
  tolerations: z.array(
    z.strictObject({
      key: z.string().optional(),
      operator: z.enum(["Equal", "Exists"]).optional(),
      value: z.string().optional(),
      effect: z.enum(["NoSchedule", "PreferNoSchedule", "NoExecute"]).optional(),
      tolerationSeconds: z.int().optional(),
    }),
  ),
  priorityClassName: z.string(),
  resources: z.strictObject({
    service: limitsSchema,
    gateway: limitsSchema,
    runner: limitsSchema,
    browser: limitsSchema,
  }),
});

const loginShape = {
  /** The name of a Secret with username and password, or with token. */
  secret: z
    .string()
    .regex(/^[a-z0-9][a-z0-9.-]*$/)
    .optional(),
  /** Globs of the repositories that the login serves. By default, all. */
  repositories: patterns.optional(),
};
export type Login = z.infer<z.ZodObject<typeof loginShape>>;

export const registriesSchema = z.strictObject({
  images: z.array(z.strictObject({ host: z.string().min(1), url: httpUrl.optional(), ...loginShape })),
  packages: z.array(z.strictObject({ url: httpUrl, ...loginShape })),
  pullHost: z.string().regex(/^([a-z0-9.-]+(:\d+)?)?$/),
});

export const buildsSchema = z.strictObject({
  repository: z.string().regex(/^([a-z0-9.-]+(:\d+)?(\/[a-z0-9._-]+)+)?$/),
  image: imageSchema,
  unconfined: z.boolean(),
  resources: limitsSchema,
});

export const previewsSchema = z.strictObject({
  domain: z.string().regex(/^([a-z0-9-]+(\.[a-z0-9-]+)*)?$/),
  scheme: z.enum(["https", "http"]),
  public: z.boolean(),
});

export const modelSchema = z.strictObject({
  name: z.string().min(1),
  baseUrl: httpUrl,
  keyFile: z.string().optional(),
  tokenLimitField: tokenLimitFieldSchema,
  maxTokens: z.int().min(1),
  maxReplyTokens: z.int().min(1),
  timeout: duration,
  repositories: patterns,
  forks: z.boolean(),
});
export type ModelSettings = z.infer<typeof modelSchema>;

export const telemetrySchema = z.strictObject({
  url: httpUrl,
  secret: loginShape.secret,
  lookback: duration,
  limit: z.int().min(1),
  services: z.array(z.strictObject({ repositories: patterns, names: z.array(z.string().min(1)) })),
});
export type TelemetrySettings = z.infer<typeof telemetrySchema>;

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
    /** Its name. With a volume there is none, since there is one replica. */
    lease: z.string().optional(),
    /** Holds a folder for each Secret of a registry or of telemetry. */
    loginsDir: z.string(),
  }),
  github: z.strictObject({
    url: httpUrl,
    apiUrl: httpUrl,
    tokenFile: z.string().optional(),
    app: z.strictObject({ id: z.string().min(1), keyFile: z.string() }).optional(),
    webhookSecretFile: z.string().optional(),
  }),
  evidence: z.strictObject({
    publicUrl: httpUrl.optional(),
    /** Whether the comment may show screenshots from publicUrl, which GitHub must then be able to fetch. */
    embed: z.boolean().optional(),
    branch: z
      .string()
      .regex(/^([\w][\w./-]*)?$/)
      .optional(),
  }),
  policy: policySchema,
  queue: z.strictObject({ maxRuns: z.int().min(1), maxRunsPerRepository: z.int().min(1), stuckAfter: duration }),
  sandbox: sandboxSettingsSchema,
  registries: registriesSchema,
  mirrors: mirrorsSchema.optional(),
  proxy: proxySchema.optional(),
  builds: buildsSchema,
  cache: z.strictObject({ enabled: z.boolean(), size }),
  /** Whether the cluster vouches for the annotation that says who changed a resource. */
  audit: z.strictObject({ trustsStamp: z.boolean() }).optional(),
  storage: storageSchema,
  retention: retentionSchema,
  previews: previewsSchema,
  signOn: signOnSchema.optional(),
  model: modelSchema.optional(),
  telemetry: telemetrySchema.optional(),
});
export type Settings = z.infer<typeof settingsSchema>;

export async function loadSettings(file: string): Promise<Settings> {
  const parsed = settingsSchema.safeParse(JSON.parse(await readFile(file, "utf8")));
  if (!parsed.success) throw new Error(`The settings in ${file} are invalid:\n${z.prettifyError(parsed.error)}`);
  return parsed.data;
}
