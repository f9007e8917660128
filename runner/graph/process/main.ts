import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { createInterface } from "node:readline";
import { parentPort } from "node:worker_threads";
import type { SideRole } from "../../../crds/report.ts";
import { messageOf } from "../../../lib/text.ts";
import { listBlobs, readBlobs } from "../../project/blobs.ts";
import { storeOptions } from "../../project/source.ts";
import type { Codebase } from "../codebase.ts";
import { Library } from "../library.ts";
import { serveParses } from "../read/parser-thread.ts";
import { survey } from "../survey.ts";
import { encodeSurvey, type Order, type OrderedCommit, type OrderedServices } from "./protocol.ts";

function opened({ objectStore, tree }: OrderedCommit, services: Codebase["services"]): Codebase {
  const options = storeOptions(objectStore);
  return { services, files: { blobs: () => listBlobs(tree, options), contents: (blobs) => readBlobs(blobs, options) } };
}

async function main(): Promise<void> {
  const lines = createInterface({ input: process.stdin })[Symbol.asyncIterator]();
  const nextLine = async <T>(): Promise<T> => JSON.parse((await lines.next()).value);
  const { head, change, cacheDir, maxBytes } = await nextLine<Order>();
  const services = nextLine<OrderedServices>();
  const servicesOf = async (side: SideRole) => (await services)[side];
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
  const found = await survey(
    library,
    opened(head, servicesOf("head")),
    change && { ...change, base: opened(change.base, servicesOf("base")) },
  );
  process.stdout.write(encodeSurvey(found));
}

if (parentPort) serveParses(parentPort);
else {
  await main().catch((error) => {
    console.error(messageOf(error));
    process.exitCode = 1;
  });
}
