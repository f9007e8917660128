import { Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { Parser, type ReadEntry } from "tar";

const gzipMark = 0x1f;
const maxUnpackedBytes = 256 * 1024 * 1024;
const maxFileBytes = 8 * 1024 * 1024;

/** One version of an npm package. It stays packed and in memory, so nothing of it is ever a file on our disk. */
export interface CdnPackage {
  name: string;
  version: string;
  tarball: Buffer;
}

/** Those of `paths` that the package has. It throws on an archive that is broken or unpacks to too much. */
export async function readPackageFiles({ tarball }: CdnPackage, paths: string[]): Promise<Map<string, Buffer>> {
  const files = new Map<string, Buffer>();
  const parser = new Parser({
    brotli: false,
    zstd: false,
    onReadEntry(entry: ReadEntry) {
      // The top folder is nearly always "package", but npm takes any.
      const path = entry.path.slice(entry.path.indexOf("/") + 1);
      if (entry.type !== "File" || !paths.includes(path)) return void entry.resume();
      if (entry.size > maxFileBytes) return parser.abort(new Error(`${path} is too large`));
      const chunks: Buffer[] = [];
      entry.on("data", (chunk) => chunks.push(chunk)).on("end", () => files.set(path, Buffer.concat(chunks)));
    },
  });
  let problem: Error | undefined;
  parser.on("error", (error: Error) => {
    problem = error;
  });
  let unpacked = 0;
  for await (const chunk of Readable.from(tarball).pipe(createGunzip())) {
    // The parser would unpack a second layer by itself, past our count.
    if (unpacked === 0 && chunk[0] === gzipMark) throw new Error("the package is packed twice");
    unpacked += chunk.length;
    if (unpacked > maxUnpackedBytes) throw new Error("the package is too large");
    parser.write(chunk);
    if (problem) throw problem;
  }
  return files;
}
