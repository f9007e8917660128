import { appendFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { createStoreRepository } from "../../scripts/example-repository.ts";
import { git } from "../git.ts";

export const floorDir = fileURLToPath(new URL("floor", import.meta.url));

/** The branches of the store's harmless pull request: as it is opened, and after a second push. */
export const pushes = { first: "delivery-times", second: "delivery-times-again" };

export async function createStore(dir: string): Promise<string> {
  await createStoreRepository(dir);
  await git(dir, "switch", "--create", pushes.second, pushes.first);
  await appendFile(join(dir, "src/views/catalogue.ts"), "// The badge counts working days.\n");
  await git(dir, "commit", "--all", "--message", "Say which days the badge counts");
  await git(dir, "switch", "main");
  return dir;
}
