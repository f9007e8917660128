// Reads or verifies the audit log, for `kubectl exec` in the operator's pod. It never writes.
import { once } from "node:events";
import { requiredEnv } from "../../crds/sandbox-pods.ts";
import { Redactor } from "../../lib/redact.ts";
import { messageOf } from "../../lib/text.ts";
import { openNetwork } from "../air-gap/network.ts";
import { loadSettings } from "../settings.ts";
import { openBlobs } from "../store/open-store.ts";
import { auditCommand } from "./cli.ts";

// It shares the operator's memory limit, so it waits for a slow reader.
const print = (line: string) => process.stdout.write(`${line}\n`) || once(process.stdout, "drain");

const redactor = new Redactor();

try {
  const settings = await loadSettings(requiredEnv("TRIALRUN_SETTINGS_FILE"));
  await openNetwork(settings, redactor);
  process.exitCode = await auditCommand(process.argv.slice(2), openBlobs(settings, redactor), print);
} catch (error) {
  console.error(redactor.redact(messageOf(error)));
  process.exitCode = 2;
}
