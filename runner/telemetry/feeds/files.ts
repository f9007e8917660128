import { createReadStream } from "node:fs";
import { posix } from "node:path";
import type { Source } from "../../project/source.ts";
import { maxSourceBytes, readBounded, readRecording, tooLarge } from "../read.ts";
import type { Feed } from "../recording.ts";

/** A folder of exports may explain itself, and git keeps an empty one with a hidden file. */
const isNoExport = /(^|\/)(\.[^/]*|readme[^/]*|[^/]*\.md)$/i;

const reasons = new Map([
  ["ENOENT", "there is no such file"],
  ["EISDIR", "it is a folder; give each file a --telemetry of its own"],
  ["EACCES", "you may not read it"],
]);

/** The files and folders that `telemetry:` names. They are read from base, so a change cannot feed itself. */
export async function committedFeeds(paths: string[], base: Source): Promise<Feed[]> {
  if (paths.length === 0) return [];
  const tracked = [...(await base.blobIds()).keys()];
  const files = paths.flatMap((written) => {
    const path = posix.normalize(written.replaceAll("\\", "/")).replace(/\/$/, "");
    const inside = tracked.filter((file) => (path === "." || file.startsWith(`${path}/`)) && !isNoExport.test(file));
    return inside.length > 0 ? inside : [path];
  });
  return [...new Set(files)].map((path) => ({
    label: path,
    async read() {
      const file = await base.file(path);
      if (!file) throw new Error("the base commit has no such file, nor a folder with exports in it");
      if (file.size > maxSourceBytes) throw tooLarge();
      return readRecording(await file.read());
    },
  }));
}

/** A file of this machine, or a pipe. */
export const fileFeed = (path: string, signal?: AbortSignal): Feed => ({
  label: path,
  async read() {
    const bytes = await readBounded(createReadStream(path, { signal })).catch((error) => {
      signal?.throwIfAborted();
      throw reasons.has(error.code) ? new Error(reasons.get(error.code)) : error;
    });
    return readRecording(bytes);
  },
});
