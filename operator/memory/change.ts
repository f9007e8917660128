import type { Memory } from "../../crds/memory.ts";
import type { AuditEntry } from "../audit/entry.ts";
import { memoryEntries } from "../audit/memory.ts";
import type { Deps } from "../deps.ts";

/** The operator's one way to write memory, so that the audit log misses no change. */
export async function changeMemory(
  repository: string,
  { store, audit }: Pick<Deps, "store" | "audit">,
  change: (memory: Memory) => Memory | Promise<Memory>,
  actor?: AuditEntry["actor"],
): Promise<Memory> {
  let before: Memory | undefined;
  const after = await store.memory.update(repository, (memory) => {
    before = memory;
    return change(memory);
  });
  for (const entry of memoryEntries(repository, before ?? after, after, actor)) audit.record(entry);
  return after;
}
