import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { json } from "node:stream/consumers";
import { messageOf } from "../../../lib/text.ts";
import { listBlobs, readBlobs } from "../../project/blobs.ts";
import { storeOptions } from "../../project/source.ts";
import { Library } from "../library.ts";
import { type Codebase, survey } from "../survey.ts";
import { type Order, type OrderedCommit, pack } from "./protocol.ts";

function opened({ objectStore, tree, services }: OrderedCommit): Codebase {
  const options = storeOptions(objectStore);
  return { services, files: { blobs: () => listBlobs(tree, options), contents: (blobs) => readBlobs(blobs, options) } };
}

try {
  const { head, change, cacheDir, maxBytes } = (await json(process.stdin)) as Order;
  // The readers are bundled into this file, so any change to them ends what they wrote.
  const edition = createHash("sha256")
    .update(await readFile(new URL(import.meta.url)))
    .digest("hex");
  const library = new Library({
    cache: cacheDir === undefined ? undefined : { dir: cacheDir, edition },
    maxBytes,
    near: change?.edits.flatMap(({ paths }) => paths.head ?? paths.base ?? []),
  });
  const found = await survey(library, opened(head), change && { ...change, base: opened(change.base) });
  process.stdout.write(JSON.stringify(pack(found)));
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = 1;
}
