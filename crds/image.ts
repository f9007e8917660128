import { z } from "zod";

/** What the run API tells of container images, in the words of the OCI image specification. */

export const digestSchema = z.string().regex(/^sha256:[a-f0-9]{64}$/);

export const descriptorSchema = z.object({
  mediaType: z.string().max(200),
  digest: digestSchema,
  size: z.int().min(0),
});
export type Descriptor = z.infer<typeof descriptorSchema>;

const maxLayers = 256;

export const manifestSchema = z.object({ config: descriptorSchema, layers: z.array(descriptorSchema).max(maxLayers) });

const words = z.array(z.string()).nullish();
const keys = z.record(z.string(), z.unknown()).nullish();

export const imageConfigSchema = z.object({
  config: z
    .object({
      Entrypoint: words,
      Cmd: words,
      Env: words,
      WorkingDir: z.string().nullish(),
      User: z.string().nullish(),
      ExposedPorts: keys,
      Volumes: keys,
      Healthcheck: z.object({ Test: words }).nullish(),
    })
    .nullish(),
  rootfs: z.object({ diff_ids: z.array(digestSchema).max(maxLayers) }),
});

export const imageFactsSchema = z.object({
  /** By digest. */
  reference: z.string(),
  /** For the operator's platform, as the registry sent it. */
  manifest: z.string(),
  config: imageConfigSchema,
});
export type Image = z.infer<typeof imageFactsSchema>;

export const builtImageSchema = z.object({
  config: descriptorSchema,
  /** One that the attempt has not pushed is `from` the image that the build started with. */
  layers: z.array(descriptorSchema.extend({ from: z.string().max(500).optional() })).max(maxLayers),
  /** Later runs may find it by this. */
  cacheKey: z
    .string()
    .regex(/^[a-f0-9]{64}$/)
    .optional(),
});
export type BuiltImage = z.infer<typeof builtImageSchema>;

export const pushedSchema = z.object({ reference: z.string().optional() });
