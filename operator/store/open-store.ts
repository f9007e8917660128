import type { Logger } from "../../lib/log.ts";
import type { Redactor } from "../../lib/redact.ts";
import type { Settings } from "../settings.ts";
import type { Backend } from "./blobs.ts";
import { moveToBucket } from "./move-to-bucket.ts";
import { Reserve } from "./reserve.ts";
import { Room } from "./room.ts";
import { BucketBlobs } from "./s3/bucket-blobs.ts";
import { S3Client } from "./s3/client.ts";
import { mountedKeys } from "./s3/keys.ts";
import { Store } from "./store.ts";
import { VolumeBlobs } from "./volume-blobs.ts";

type Place = Pick<Settings, "operator" | "storage">;

const bucketOf = ({ operator: { loginsDir }, storage: { s3 } }: Place, redactor: Redactor) =>
  s3 && new BucketBlobs(new S3Client(s3, mountedKeys(loginsDir, s3.secret, redactor)), s3.prefix);

/** For a program that reads beside the operator. Opening writes nothing. */
export const openBlobs = (settings: Place, redactor: Redactor): Backend =>
  bucketOf(settings, redactor) ?? new VolumeBlobs(settings.operator.dataDir);

/** The bucket if one is set, and otherwise the volume. It may write, so only the one operator that leads may call it. */
export async function openStore(
  settings: Place,
  { redactor, log }: { redactor: Redactor; log: Logger },
): Promise<Store> {
  const { dataDir } = settings.operator;
  const [volume, bucket] = [new VolumeBlobs(dataDir), bucketOf(settings, redactor)];
  if (bucket) {
    await moveToBucket(volume, bucket, log);
    return new Store(bucket, { log });
  }
  const reserve = new Reserve(dataDir);
  if (!(await reserve.take())) log.warn("The volume is nearly full. No evidence is kept until there is room");
  return new Store(volume, { room: new Room(reserve), log });
}
