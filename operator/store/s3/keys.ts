import type { Redactor } from "../../../lib/redact.ts";
import { readLoginKey } from "../../kube/secrets.ts";
import { StoreUnavailable } from "../errors.ts";

export interface S3Keys {
  accessKeyId: string;
  secretAccessKey: string;
}

/** Read for each request, so that a Secret that was changed takes no restart. */
export function mountedKeys(loginsDir: string, secret: string, redactor: Redactor): () => Promise<S3Keys> {
  const known = new Set<string>();
  async function read(name: string): Promise<string> {
    const value = await readLoginKey(loginsDir, secret, name);
    if (!value) throw new StoreUnavailable(`The Secret ${secret} of storage.s3.secret needs the key ${name}.`);
    if (!known.has(value)) redactor.add(value);
    known.add(value);
    return value;
  }
  return async () => ({ accessKeyId: await read("access-key-id"), secretAccessKey: await read("secret-access-key") });
}
