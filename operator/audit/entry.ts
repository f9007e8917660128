/** One thing that somebody did. */
export interface AuditEntry {
  action: "started" | "approved" | "dismissed" | "viewed" | "changed" | "signed-in" | "refused" | "model-call";
  /** `via` says who vouches for the name. A link's holder and a field manager have none that can be trusted. */
  actor: { via: "github" | "kubernetes" | "field-manager" | "sign-on" | "link" | "operator"; name?: string };
  repository?: string;
  /** The run's `namespace/name`. */
  run?: string;
  attempt?: number;
  /** What was viewed, changed or dismissed, and whatever else the action has to tell. */
  details?: Record<string, string | number | boolean | undefined>;
}

export type StoredAuditEntry = AuditEntry & { time: string };

export interface Audit {
  /** Never fails, and keeps nobody waiting. */
  record(entry: AuditEntry): void;
  /** Oldest first. */
  read(since: Date): AsyncIterable<StoredAuditEntry>;
}
