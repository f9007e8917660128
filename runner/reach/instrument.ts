import { readFile } from "node:fs/promises";
import { posix } from "node:path";
import { bundlePath } from "../bundles.ts";
import type { SupervisorClient } from "../supervisor/client.ts";

const probeFile = "probe.cjs";

/** Puts the probe beside a service. Node processes that get the returned variables can be measured. */
export async function instrument(supervisor: SupervisorClient): Promise<Record<string, string>> {
  await supervisor.uploadFile(probeFile, await readFile(bundlePath(probeFile), "utf8"));
  const { files } = await supervisor.folders();
  return { NODE_OPTIONS: `--require ${JSON.stringify(posix.join(files, probeFile))}` };
}
