import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { json } from "node:stream/consumers";
import { parentPort } from "node:worker_threads";
import { messageOf } from "../../../lib/text.ts";
import { listBlobs, readBlobs } from "../../project/blobs.ts";
import { storeOptions } from "../../project/source.ts";
import type { Codebase } from "../codebase.ts";
import { Library } from "../library.ts";
import { serveParses } from "../read/parser-thread.ts";
import { survey } from "../survey.ts";
import { encodeSurvey, type Order, type OrderedCommit } from "./protocol.ts";

function opened({ objectStore, tree, services }: OrderedCommit): Codebase {
  const options = storeOptions(objectStore);
  return { services, files: { blobs: () => listBlobs(tree, options), contents: (blobs) => readBlobs(blobs, options) } };
}

async function main(): Promise<void> {
  const { head, change, cacheDir, maxBytes } = (await json(process.stdin)) as Order;
  const program = new URL(import.meta.url);
  // The readers and the linker are bundled into this file, so any change to them ends what they wrote.
  const edition = createHash("sha256")
    .update(await readFile(program))
    .digest("hex");
  const library = new Library({
    cache: cacheDir === undefined ? undefined : { dir: cacheDir, edition },
    maxBytes,
    near: change?.edits.flatMap(({ paths }) => paths.head ?? paths.base ?? []),
    parserProgram: program,
  });
  const found = await survey(library, opened(head), change && { ...change, base: opened(change.base) });
  process.stdout.write(encodeSurvey(found));
}

if (parentPort) serveParses(parentPort);
else {
  await main().catch((error) => {
    console.error(messageOf(error));
    process.exitCode = 1;
  });
}
