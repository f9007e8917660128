import pLimit from "p-limit";
import { mapTexts } from "../../lib/json.ts";
import type { Logger } from "../../lib/log.ts";
import type { Redactor } from "../../lib/redact.ts";
import { oneLine, shorten } from "../../lib/text.ts";
import type { Blobs } from "../store/blobs.ts";
import type { Audit, AuditEntry, StoredAuditEntry } from "./entry.ts";
import { entriesSince, lastSegment, type Segment, segmentAfter, writeSegment } from "./segments.ts";

/** How long entries wait for company, and a failed write for its next try. */
export const batchMs = 5000;
export const maxWaitingBytes = 8 * 2 ** 20;
const maxTextLength = 500;

interface Deps {
  blobs: Blobs;
  redactor: Redactor;
  log: Logger;
  now?(): number;
}

/** Writes each entry to the operator's log at once, and to the store shortly after. A store takes one writer at a time. */
export class AuditLog implements Audit {
  readonly #blobs: Blobs;
  readonly #redactor: Redactor;
  readonly #log: Logger;
  readonly #now: () => number;
  readonly #inTurn = pLimit(1);
  #waiting: string[] = [];
  /** Of the waiting lines and the unwritten segment. */
  #heldBytes = 0;
  #dropped = 0;
  #latestTime = 0;
  /** Looked up at the first write, since another replica may have gone on until then. */
  #last: Segment | undefined;
  /** A write that fails may still have happened, so the next try sends the same bytes to the same key. */
  #unwritten: Segment | undefined;
  #timer: NodeJS.Timeout | undefined;

  constructor({ blobs, redactor, log, now = Date.now }: Deps) {
    this.#blobs = blobs;
    this.#redactor = redactor;
    // Whatever the Helm value logLevel says.
    this.#log = log.child({}, { level: "info" });
    this.#now = now;
  }

  record(entry: AuditEntry): void {
    const line = this.#announce(entry);
    if (this.#heldBytes + Buffer.byteLength(line) <= maxWaitingBytes) this.#hold(line);
    else if (this.#dropped++ === 0) this.#log.error("The audit buffer is full, so entries reach only this log");
    this.#flushSoon();
  }

  async *read(since: Date): AsyncIterable<StoredAuditEntry> {
    await this.flush();
    yield* entriesSince(this.#blobs, since);
  }

  /** Says whether all that was recorded is stored. If not, it is tried again. */
  flush(): Promise<boolean> {
    return this.#inTurn(async () => {
      this.#stopTimer();
      try {
        await this.#writeSealed();
        await this.#seal();
        await this.#writeSealed();
        return true;
      } catch (err) {
        this.#log.error({ err, heldBytes: this.#heldBytes, dropped: this.#dropped }, "Could not store the audit log");
        this.#flushSoon();
        return false;
      }
    });
  }

  async close(): Promise<void> {
    if (!(await this.flush())) this.#log.error("The last audit entries are only in this log");
    this.#stopTimer();
  }

  #announce(entry: AuditEntry): string {
    const now = this.#now();
    this.#latestTime = Math.max(this.#latestTime, now);
    const safe = (text: string) => shorten(oneLine(this.#redactor.redact(text)), maxTextLength);
    const audit = mapTexts({ time: new Date(now).toISOString(), ...entry }, safe);
    this.#log.info({ audit }, "Audit");
    return `${JSON.stringify(audit)}\n`;
  }

  #hold(line: string): void {
    this.#waiting.push(line);
    this.#heldBytes += Buffer.byteLength(line);
  }

  async #seal(): Promise<void> {
    if (this.#waiting.length === 0 && this.#dropped === 0) return;
    this.#last ??= await lastSegment(this.#blobs);
    if (this.#dropped > 0) {
      const details = { what: "audit-log", dropped: this.#dropped };
      this.#hold(this.#announce({ action: "changed", actor: { via: "operator" }, details }));
      this.#dropped = 0;
    }
    this.#unwritten = segmentAfter(this.#last, this.#waiting.join(""), Math.max(this.#now(), this.#latestTime));
    this.#waiting = [];
  }

  async #writeSealed(): Promise<void> {
    const segment = this.#unwritten;
    if (!segment) return;
    await writeSegment(this.#blobs, segment, this.#last);
    this.#heldBytes -= Buffer.byteLength(segment.lines);
    this.#last = { ...segment, lines: "" };
    this.#unwritten = undefined;
    // Whoever can write to the store could make a whole new chain, but not change a log that has been shipped.
    this.#log.info({ segment: segment.number, hash: segment.hash }, "Stored an audit segment");
  }

  #flushSoon(): void {
    this.#timer ??= setTimeout(() => void this.flush(), batchMs).unref();
  }

  #stopTimer(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }
}
