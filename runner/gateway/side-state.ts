import type { Mocks } from "../../crds/mock.ts";
import { truncate } from "../../lib/text.ts";
import type { DownloadRules } from "./download-rules.ts";
import type { Call } from "./protocol.ts";

const keptCalls = 10_000;

/** All that the gateway knows of one side. */
export class SideState {
  /** By service name. */
  addresses = new Map<string, string>();
  mocks: Mocks = {};
  /** Set only while the side installs and builds. */
  downloads: DownloadRules | undefined;
  #calls: Call[] = [];
  #seq = 0;

  record({ host, request, detail, ...rest }: Omit<Call, "seq" | "time">): void {
    this.#calls.push({
      ...rest,
      seq: ++this.#seq,
      time: Date.now(),
      host: truncate(host, 260),
      request: truncate(request, 500),
      detail: detail ? truncate(detail, 1000) : undefined,
    });
    if (this.#calls.length > keptCalls) this.#calls = this.#calls.slice(-keptCalls / 2);
  }

  callsSince(seq: number): Call[] {
    return this.#calls.filter((call) => call.seq > seq);
  }
}
