import { z } from "zod";

const url = /^https?:\/\/[^\s@?#]+$/;
const orEmpty = (pattern: RegExp) => z.string().regex(new RegExp(`^$|${pattern.source}`));
const bucketName = /^[a-z0-9][a-z0-9._-]+$/;
const secretName = /^[a-z0-9][a-z0-9.-]*$/;

const s3Schema = z.strictObject({
  endpoint: z.string().regex(url),
  bucket: z.string().regex(bucketName),
  region: z.string().regex(/^[\w-]+$/),
  prefix: orEmpty(/^\w[\w.-]*(\/\w[\w.-]*)*\/?$/),
  /** The name of a Secret with access-key-id and secret-access-key. */
  secret: z.string().regex(secretName),
  pathStyle: z.boolean(),
});
export type S3Settings = z.infer<typeof s3Schema>;

export const storageSchema = z.strictObject({ s3: s3Schema.optional() });

export const storageValuesSchema = z.strictObject({
  s3: s3Schema.extend({ endpoint: orEmpty(url), bucket: orEmpty(bucketName), secret: orEmpty(secretName) }),
});

/** Zero is refused: some would mean "no limit" by it, and lose everything. */
export const retentionSchema = z.strictObject({
  maxAge: z.string().regex(/^(unlimited|[1-9][0-9]{0,5}[smh]([0-9]{1,6}[smh]){0,2})$/),
  maxSize: z.string().regex(/^(unlimited|auto|[1-9][0-9]{0,6}(Mi|Gi))$/),
});
