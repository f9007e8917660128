import { Readable } from "node:stream";
import { type Context, Hono } from "hono";
import type { Audit, StoredAuditEntry } from "../audit/entry.ts";
import type { ServerDeps } from "../server/deps.ts";
import { replyStream } from "../server/reply-stream.ts";
import type { Gate } from "../sign-on/gate.ts";
import { isAuditor } from "../sign-on/viewer.ts";
import { type AuditQuery, auditPage, auditQuerySchema, startOf } from "./audit-page.ts";
import { show } from "./frame.ts";
import { notice, notices } from "./notice.ts";
import { queryOf } from "./query.ts";

/** The audit log of every repository, for the groups in `signOn.auditors`. */
export function auditPages(deps: Pick<ServerDeps, "settings" | "audit" | "log">, gate: Gate): Hono {
  async function open(c: Context) {
    const { viewer, signOn } = await gate.identify(c, { what: "audit" });
    if (!isAuditor(signOn.settings, viewer)) {
      gate.trail.refused({ what: "audit", viewer }, "not an auditor");
      throw notice(c, deps, notices.notAnAuditor, viewer);
    }
    const query = queryOf(c, deps, auditQuerySchema);
    gate.trail.viewed({ what: "audit", viewer });
    return { viewer, query, entries: matching(deps.audit, query) };
  }

  return new Hono()
    .get("/audit", async (c) => {
      const { viewer, query, entries } = await open(c);
      return show(c, { settings: deps.settings, viewer }, await auditPage(entries, query));
    })
    .get("/audit.jsonl", async (c) => {
      const { entries } = await open(c);
      const headers = { "content-type": "application/x-ndjson" };
      // Nobody would read the stream, so what it reads from would stay open.
      if (c.req.method === "HEAD") return c.body(null, 200, headers);
      return c.body(replyStream(c, Readable.from(asLines(entries), { objectMode: false }), deps.log), 200, headers);
    });
}

async function* matching(audit: Audit, query: AuditQuery): AsyncIterable<StoredAuditEntry> {
  for await (const entry of audit.read(startOf(query))) if (!query.action || entry.action === query.action) yield entry;
}

async function* asLines(entries: AsyncIterable<StoredAuditEntry>): AsyncIterable<string> {
  for await (const entry of entries) yield `${JSON.stringify(entry)}\n`;
}
