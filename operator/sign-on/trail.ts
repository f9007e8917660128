import { LRUCache } from "lru-cache";
import type { Audit, AuditEntry } from "../audit/entry.ts";
import type { RunIndex } from "../kube/run-index.ts";
import type { Viewer } from "./viewer.ts";

const quietMs = 5 * 60_000;
const maxRemembered = 5000;

export interface Visit {
  what: "evidence" | "preview" | "log" | "memory" | "tunnel" | "run" | "runs" | "audit" | "sign-in";
  /** Absent for whoever has only a link. */
  viewer?: Viewer;
  uid?: string;
  attempt?: number;
  repository?: string;
}

/** Tells the audit log of visits. A page has many files and polls often, so a repeat is left out for some minutes. */
export class Trail {
  readonly #deps: { audit: Audit; runs: RunIndex };
  readonly #toldAt = new LRUCache<string, number>({ max: maxRemembered });

  constructor(deps: { audit: Audit; runs: RunIndex }) {
    this.#deps = deps;
  }

  signedIn(viewer: Viewer): void {
    const details = { subject: viewer.subject, groups: viewer.groups.join(", ") };
    this.#deps.audit.record({ action: "signed-in", actor: { via: "sign-on", name: viewer.name }, details });
  }

  viewed(visit: Visit): void {
    this.#tellOnce("viewed", visit);
  }

  /** Nothing that a stranger chooses may be passed here, or they could fill the log. */
  refused(visit: Visit, why: string): void {
    this.#tellOnce("refused", visit, why);
  }

  #tellOnce(action: AuditEntry["action"], { what, viewer, uid, attempt, repository }: Visit, why?: string): void {
    const run = uid === undefined ? undefined : this.#deps.runs.byUid(uid);
    const entry: AuditEntry = {
      action,
      actor: viewer ? { via: "sign-on", name: viewer.name } : { via: "link" },
      repository: repository ?? run?.repository,
      run: run?.key,
      attempt,
      details: { what, why, subject: viewer?.subject, uid },
    };
    const key = JSON.stringify(entry);
    if (Date.now() - (this.#toldAt.get(key) ?? 0) < quietMs) return;
    this.#toldAt.set(key, Date.now());
    this.#deps.audit.record(entry);
  }
}
