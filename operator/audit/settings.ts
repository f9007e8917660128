import { text } from "node:stream/consumers";
import { parseJson } from "../../lib/json.ts";
import type { Settings } from "../settings.ts";
import type { Blobs } from "../store/blobs.ts";
import { shortDigest } from "./digest.ts";
import type { AuditLog } from "./log.ts";

/** A digest for each top-level key, as last recorded. */
const key = "audit/settings.json";

/** At start. The same settings as last time leave no entry. */
export async function recordSettings(settings: Settings, audit: AuditLog, blobs: Blobs): Promise<void> {
  const stored = await blobs.open(key);
  const before: Record<string, unknown> = Object(stored && parseJson(await text(stored)));
  const after = Object.fromEntries(Object.entries(settings).map(([name, value]) => [name, shortDigest(value)]));
  const changed = Object.keys({ ...before, ...after }).filter((name) => before[name] !== after[name]);
  if (changed.length === 0) return;
  const details = { what: "settings", digest: shortDigest(settings), keys: changed.sort().join(",") };
  audit.record({ action: "changed", actor: { via: "operator" }, details });
  // In this order, a crash tells the change twice and not never.
  if (await audit.flush()) await blobs.put(key, JSON.stringify(after));
}
