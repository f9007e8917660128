import type { Audit, AuditEntry, StoredAuditEntry } from "./entry.ts";

/** For tests of what is recorded, which read `entries`. */
export function recordedAudit(): Audit & { entries: StoredAuditEntry[] } {
  const entries: StoredAuditEntry[] = [];
  return {
    entries,
    record: (entry: AuditEntry) => void entries.push({ time: new Date().toISOString(), ...entry }),
    async *read(since) {
      yield* entries.filter(({ time }) => new Date(time) >= since);
    },
  };
}
