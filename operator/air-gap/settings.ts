import { z } from "zod";

/** Without a login, which belongs in a Secret, and without a query. */
const urlOrEmpty = z.string().regex(/^(https?:\/\/[\w.:[\]-]+(\/[^\s?#]*)?)?$/);
const nameOrEmpty = z.string().regex(/^([a-z0-9][a-z0-9.-]*)?$/);

export const mirrorsSchema = z.strictObject({
  /** A runtime takes the first part for a host only if it has a dot or a port, or is localhost. */
  images: z
    .string()
    .regex(/^((localhost(:\d+)?|[a-z0-9-]+((\.[a-z0-9-]+)+(:\d+)?|:\d+))(\/[a-z0-9]+([._-][a-z0-9]+)*)*)?$/),
  packages: urlOrEmpty,
  npm: urlOrEmpty,
  pypi: urlOrEmpty,
  go: urlOrEmpty,
});

export const proxySchema = z.strictObject({
  url: z.string().regex(/^(https?:\/\/[\w.:[\]-]+\/?)?$/),
  secret: nameOrEmpty,
  noProxy: z.array(z.string().regex(/^[\w.:*/[\]-]+$/)),
  refusesPrivateAddresses: z.boolean(),
});

export const privateCASchema = z.strictObject({ configMap: nameOrEmpty, secret: nameOrEmpty, key: z.string().min(1) });
