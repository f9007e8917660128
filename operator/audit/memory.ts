import type { Memory } from "../../crds/memory.ts";
import type { Origin } from "../../crds/rule.ts";
import { loginId, setupId } from "../memory/lessons.ts";
import { shortDigest } from "./digest.ts";
import type { AuditEntry } from "./entry.ts";

interface Item {
  kind: "rule" | "removed-rule" | "dismissal" | "guard" | "login" | "setup";
  id: string;
  origin?: Origin;
  text?: string;
}

/** What runs are told of, each under a digest of all of it. Steps and passwords are left out. */
function itemsOf({ rules, removedRules, dismissed, guards, logins, setup }: Memory): Map<string, Item> {
  const item = (whole: unknown, fields: Item) => [shortDigest(whole), fields] as const;
  return new Map([
    ...rules.map((one) => item(one, { kind: "rule", id: one.id, origin: one.origin, text: one.text })),
    ...removedRules.map((id) => item(id, { kind: "removed-rule", id })),
    ...dismissed.map((one) => item(one, { kind: "dismissal", id: one.id, origin: one.origin, text: one.reason })),
    ...guards.map((one) => item(one, { kind: "guard", id: one.id, origin: one.origin, text: one.title })),
    ...logins.map((one) => item(one, { kind: "login", id: loginId(one.name), origin: one.origin })),
    ...(setup ? [item(setup, { kind: "setup", id: setupId, origin: setup.origin })] : []),
  ]);
}

/** `actor` is whoever asked for the change. What is new names its own author, where it has one. */
export function memoryEntries(
  repository: string,
  before: Memory,
  after: Memory,
  actor: AuditEntry["actor"] = { via: "operator" },
): AuditEntry[] {
  const [had, has] = [itemsOf(before), itemsOf(after)];
  const added = [...has].flatMap(([digest, item]) => (had.has(digest) ? [] : item));
  const isReplaced = (old: Item) => added.some(({ kind, id }) => kind === old.kind && id === old.id);
  const removed = [...had].flatMap(([digest, item]) => (has.has(digest) || isReplaced(item) ? [] : item));
  return [
    ...removed.map(
      ({ kind, id }): AuditEntry => ({
        action: "changed",
        actor,
        repository,
        details: { what: "memory", change: "removed", kind, id },
      }),
    ),
    ...added.map(
      ({ kind, id, origin, text }): AuditEntry => ({
        // A command's dismissal has an entry of its own, since it holds for its pull request even without memory.
        action: kind === "dismissal" && origin?.kind !== "dismissal" ? "dismissed" : "changed",
        actor: origin?.by ? { via: "github", name: origin.by } : actor,
        repository,
        details: { what: "memory", change: "added", kind, id, text, cause: origin?.kind, url: origin?.url },
      }),
    ),
  ];
}
