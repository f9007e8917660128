import type { Logger } from "../../lib/log.ts";
import type { Backend, BlobFacts } from "./blobs.ts";
import { signingKeyName } from "./store.ts";

const folders = ["memory", "threads", "watched", "audit", "runs"];
const copiesAtOnce = 8;

/**
 * Fills a new bucket from a volume that was in use, and leaves the volume as it is. The key goes last, so a copy that
 * is cut short goes on at the next start.
 */
export async function moveToBucket(volume: Backend, bucket: Backend, log: Logger): Promise<void> {
  if (await bucket.read(signingKeyName)) return;
  const signingKey = await volume.read(signingKeyName);
  if (!signingKey) return;
  for (const folder of folders) {
    log.info({ folder }, "Copying the volume to the bucket");
    await copyFolder(volume, bucket, folder);
  }
  await bucket.put(signingKeyName, signingKey);
  log.info("Copied the volume to the bucket");
}

async function copyFolder(volume: Backend, bucket: Backend, folder: string): Promise<void> {
  const copied = new Map<string, BlobFacts>();
  for await (const facts of bucket.list(folder)) copied.set(facts.key, facts);
  const files = volume.list(folder);

  // They share one iterator, so each file falls to one of them, and a failure ends all.
  async function copyRest(): Promise<void> {
    for await (const { key, size, writtenAt } of files) {
      const copy = copied.get(key);
      if (copy?.size === size && copy.writtenAt > writtenAt) continue;
      const content = await volume.open(key);
      if (content) await bucket.put(key, content);
    }
  }
  await Promise.all(Array.from({ length: copiesAtOnce }, copyRest));
}
