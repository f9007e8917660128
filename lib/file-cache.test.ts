import { mkdtemp, readdir, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { TooLarge } from "./bytes.ts";
import { FileCache } from "./file-cache.ts";

test("the cache keeps within its size by dropping what was used longest ago, also after a restart", async () => {
  const dir = await mkdtemp(join(tmpdir(), "trialrun-cache-"));
  onTestFinished(() => rm(dir, { recursive: true }));
  const cache = await FileCache.open(dir, 8);
  const put = (key: string, content = key.repeat(2)) => cache.put(key, Readable.from([Buffer.from(content)]));
  const read = (key: string) => cache.open(key).then((content) => content && text(content));

  for (const key of "abcd") await put(key);
  await read("a");
  await put("e");
  await expect(put("f", "large")).rejects.toThrow(TooLarge);
  expect(await Promise.all([..."abcdef"].map(read))).toEqual(["aa", undefined, "cc", "dd", "ee", undefined]);
  await FileCache.open(dir, 4);
  expect(await readdir(dir)).toHaveLength(2);
});
