import { type Mock, type Mocks, repliesOf } from "../../../crds/mock.ts";
import { hostMatches } from "../../../lib/addresses.ts";
import { parseDuration } from "../../../lib/duration.ts";
import { sha256 } from "../../../lib/hash.ts";
import { truncate } from "../../../lib/text.ts";
import type { OutboundRequest } from "../protocol.ts";
import { type Parts, partsOf } from "./call-parts.ts";
import { holds, matchLine } from "./match.ts";
import type { OidcProvider } from "./oidc.ts";
import { fill, responseOf } from "./reply.ts";

const maxStateLength = 10_000;

export interface Mocked {
  response: Response;
  delayMs?: number;
}

/** A side's mocks, and what they remember from one reset to the next. */
export class Rulebook {
  /** A host named in full comes before a wildcard. */
  readonly #hosts: [string, Mock[]][];
  readonly #uses = new Map<Mock, number>();
  readonly #state = new Map<string, string>();

  constructor(mocks: Mocks = {}) {
    this.#hosts = Object.entries(mocks).sort(([a], [b]) => Number(a.startsWith("*")) - Number(b.startsWith("*")));
  }

  /** The first rule that fits answers. */
  async answer(request: OutboundRequest, provider: OidcProvider): Promise<Mocked | undefined> {
    const rules = this.#hosts.flatMap(([host, list]) => (hostMatches(host, request.url) ? list : []));
    const ofCall = partsOf(request);
    for (const rule of rules) {
      const response = rule.oidc && (await provider.answer(request, rule.oidc));
      if (response) return { response };
      const params = rule.oidc ? undefined : matchLine(rule.when, request.method, request.url);
      if (!params) continue;
      const parts: Parts = (name) => {
        if (name.startsWith("params.")) return params.get(name.slice("params.".length));
        return name.startsWith("state.") ? (this.#state.get(name.slice("state.".length)) ?? "") : ofCall(name);
      };
      if (Object.entries(rule.with ?? {}).every(([name, condition]) => holds(condition, parts(name))))
        return this.#use(rule, parts, request.url.host);
    }
    return undefined;
  }

  #use(rule: Mock, parts: Parts, host: string): Mocked {
    const count = (this.#uses.get(rule) ?? 0) + 1;
    this.#uses.set(rule, count);
    const made = new Map<string, unknown>([
      ["count", count],
      ["now", new Date().toISOString()],
      ["uuid", uuidOf(`${host} ${rule.when} ${JSON.stringify(rule.with)} ${count}`)],
    ]);
    const values: Parts = (name) => made.get(name) ?? parts(name.replace(/^request\./, ""));
    const replies = repliesOf(rule);
    const reply = replies[Math.min(count, replies.length) - 1] ?? {};
    const response = responseOf(reply, values);
    const changes = Object.entries(rule.set ?? {}).map(([name, text]) => [name, fill(text, values)] as const);
    for (const [name, value] of changes) this.#state.set(name, truncate(value, maxStateLength));
    return { response, delayMs: parseDuration(reply.delay ?? "0") };
  }
}

/** The same on both sides and in every replay, so that it makes no difference between them. */
function uuidOf(seed: string): string {
  const hex = sha256(seed);
  return hex.replace(/^(.{8})(.{4})(.{3})(.{3})(.{12}).*/, "$1-$2-4$3-8$4-$5");
}
