// Reads or verifies the audit log, for `kubectl exec` in the operator's pod. It never writes.
import { once } from "node:events";
import { requiredEnv } from "../../crds/sandbox-pods.ts";
import { messageOf } from "../../lib/text.ts";
import { loadSettings } from "../settings.ts";
import { Store } from "../store/store.ts";
import { auditCommand } from "./command.ts";

// It shares the operator's memory limit, so it waits for a slow reader.
const print = (line: string) => process.stdout.write(`${line}\n`) || once(process.stdout, "drain");

try {
  const settings = await loadSettings(requiredEnv("TRIALRUN_SETTINGS_FILE"));
  const { blobs } = new Store(settings.operator.dataDir);
  process.exitCode = await auditCommand(process.argv.slice(2), blobs, print);
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = 2;
}
