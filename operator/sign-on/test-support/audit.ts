import type { Audit, StoredAuditEntry } from "../../audit/entry.ts";

/** Keeps its entries where a test can see them. */
export function someAudit(): Audit & { entries: StoredAuditEntry[] } {
  const entries: StoredAuditEntry[] = [];
  return {
    entries,
    record: (entry) => void entries.push({ ...entry, time: new Date().toISOString() }),
    async *read(since) {
      yield* entries.filter(({ time }) => new Date(time) >= since);
    },
  };
}
