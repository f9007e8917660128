import { z } from "zod";
import { mirrorsSchema, privateCASchema, proxySchema } from "../air-gap/settings.ts";
import {
  buildsSchema,
  modelSchema,
  policySchema,
  previewsSchema,
  registriesSchema,
  sandboxSettingsSchema,
  settingsSchema,
  telemetrySchema,
} from "../settings.ts";
import { signOnValuesSchema } from "../sign-on/settings.ts";
import { retentionSchema, storageValuesSchema } from "../store/settings.ts";
import { parentReference, platformValues } from "./platform.ts";

const urlOrEmpty = z.string().regex(/^(https?:\/\/[^\s@]+)?$/);
const anyObject = z.record(z.string(), z.unknown());
const secretKey = z.strictObject({ name: z.string(), key: z.string().min(1) });
const ingress = { className: z.string(), tlsSecret: z.string(), annotations: z.record(z.string(), z.string()) };

/** The source of the chart's values.schema.json. It is built on the settings' schema, so the two cannot drift apart. */
export const chartValuesSchema = z.strictObject({
  /** Helm adds this when the chart is a dependency of another. */
  global: anyObject.optional(),
  image: z.strictObject({
    reference: settingsSchema.shape.operator.shape.image,
    pullPolicy: settingsSchema.shape.operator.shape.imagePullPolicy,
  }),
  github: z.strictObject({
    url: urlOrEmpty.min(1),
    apiUrl: urlOrEmpty,
    tokenSecret: secretKey,
    app: z.strictObject({ id: z.union([z.string().regex(/^[\w.]*$/), z.int().min(1)]), keySecret: secretKey }),
  }),
  webhooks: z.strictObject({ secret: secretKey, ingress: z.strictObject({ host: z.string(), ...ingress }) }),
  policy: policySchema,
  queue: settingsSchema.shape.queue,
  sandbox: sandboxSettingsSchema,
  registries: registriesSchema.extend({ pullNodePort: z.int().min(0).max(65_535) }),
  mirrors: mirrorsSchema,
  proxy: proxySchema,
  privateCA: privateCASchema,
  builds: buildsSchema,
  cache: settingsSchema.shape.cache,
  previews: previewsSchema.extend({
    ingress: z.strictObject({ enabled: z.boolean(), ...ingress }),
    httpRoute: z.strictObject({ parentRefs: z.array(parentReference) }),
  }),
  signOn: signOnValuesSchema,
  model: modelSchema
    .omit({ keyFile: true })
    .extend({ name: z.string(), baseUrl: urlOrEmpty.min(1), keySecret: secretKey }),
  telemetry: telemetrySchema.extend({
    url: urlOrEmpty,
    secret: telemetrySchema.shape.secret.unwrap().or(z.literal("")),
  }),
  evidence: settingsSchema.shape.evidence.required().extend({
    publicUrl: urlOrEmpty,
    ingress: z.strictObject({ enabled: z.boolean(), ...ingress }),
  }),
  persistence: z.strictObject({ size: z.string().min(1), storageClassName: z.string(), existingClaim: z.string() }),
  admissionPolicy: z.strictObject({ enabled: z.boolean() }),
  storage: storageValuesSchema,
  retention: retentionSchema,
  replicas: z.int().min(1),
  installCRD: z.boolean(),
  logLevel: z.enum(["debug", "info", "warn", "error"]),
  ...platformValues,
});
