import type { Mocks } from "../../crds/mock.ts";
import { truncate } from "../../lib/text.ts";
import type { DownloadRules } from "./download-rules.ts";
import { Rulebook } from "./mocks/rulebook.ts";
import type { Call, Mail, Span } from "./protocol.ts";

const keptCalls = 10_000;
const keptMails = 100;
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
  #mails: Mail[] = [];
  #spans: Span[] = [];
  #spanBytes = 0;

  /** Forgets what the mocks remembered, and all mail. */
  reset(mocks: Mocks): void {
    this.rulebook = new Rulebook(mocks);
    this.#mails = [];
  }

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

  keepMail(mail: Mail): void {
    this.#mails = [...this.#mails, mail].slice(-keptMails);
  }

  takeMails(): Mail[] {
    return this.#mails.splice(0);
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
