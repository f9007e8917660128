// Works as a script and as vitest's globalSetup.
import { fileURLToPath } from "node:url";
import { warmRegistry } from "./registry.ts";

export default async function setup(): Promise<void> {
  await warmRegistry();
}

if (process.argv[1] === fileURLToPath(import.meta.url)) await setup();
