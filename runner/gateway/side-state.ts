import { truncate } from "../../lib/text.ts";
import type { DownloadRules } from "./download-rules.ts";
import { Rulebook } from "./mocks/rulebook.ts";
import type { Call, Span } from "./protocol.ts";

const keptCalls = 10_000;
/** As JSON, so that they always fit one reply to the runner. */
const keptSpanBytes = 8 * 1024 * 1024;

/** All that the gateway knows of one side. */
export class SideState {
  /** By service name. */
  addresses = new Map<string, string>();
  rulebook = new Rulebook();
  decoys: string[] = [];
  /** Set only while the side installs and builds. */
  downloads: DownloadRules | undefined;
  #calls: Call[] = [];
  #seq = 0;
  #spans: Span[] = [];
  #spanBytes = 0;

  record({ host, request, detail, decoys = [], ...rest }: Omit<Call, "seq" | "time">): void {
    this.#calls.push({
      ...rest,
      seq: ++this.#seq,
      time: Date.now(),
      host: truncate(host, 260),
      request: truncate(request, 500),
      detail: detail ? truncate(detail, 1000) : undefined,
      ...(decoys.length > 0 && { decoys }),
    });
    if (this.#calls.length > keptCalls) this.#calls = this.#calls.slice(-keptCalls / 2);
  }

  callsSince(seq: number): Call[] {
    return this.#calls.filter((call) => call.seq > seq);
  }

  /** Once the store is full, spans are dropped until it is emptied. */
  keepSpans(spans: Span[]): void {
    for (const span of spans) {
      this.#spanBytes += Buffer.byteLength(JSON.stringify(span));
      if (this.#spanBytes > keptSpanBytes) return;
      this.#spans.push(span);
    }
  }

  takeSpans(): Span[] {
    this.#spanBytes = 0;
    return this.#spans.splice(0);
  }
}
