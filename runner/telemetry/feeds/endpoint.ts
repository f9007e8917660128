import { existsSync } from "node:fs";
import { unescape as decoded } from "node:querystring";
import { request } from "undici";
import { z } from "zod";
import { durationPattern, formatDuration, parseDuration } from "../../../lib/duration.ts";
import { isNoTraces, searchRoutes } from "../../../lib/jaeger.ts";
import { parseJson } from "../../../lib/json.ts";
import { basicLogin } from "../../../lib/token.ts";
import { recordingOfSpans, type TraceSpan } from "../formats/spans.ts";
import { readBounded } from "../read.ts";
import type { Feed } from "../recording.ts";
import { spansInReply } from "./traces.ts";

export const tokenVariable = "TRIALRUN_TELEMETRY_TOKEN";

const maxServices = 20;
const maxTraces = 10_000;
const timeoutMs = 30_000;
const defaults = { lookback: "24h", limit: "500" };

const namesSchema = z.array(z.string()).nullable();
const servicesSchema = z.union([
  z.object({ data: namesSchema }).transform(({ data }) => data),
  z.strictObject({ services: namesSchema.optional() }).transform(({ services }) => services),
]);

interface Access {
  token?: string;
  signal?: AbortSignal;
}

/** Also one that is mistyped, which a note must not quote as it would the name of a missing file. */
export const isAddress = (place: string): boolean => /:\/\/|:.*@|:\d+(\/|$)|\?.*=/.test(place) && !existsSync(place);

/** A Jaeger-compatible server. `address` may be that of a search in its UI, whose query then says what to read. */
export function endpointFeed(address: string, access: Access): Feed {
  const url = /^https?:\/\//i.test(address) ? URL.parse(address) : undefined;
  return {
    // Either end of a URL may hold a credential, and in a malformed one any part may.
    label: url ? url.origin + url.pathname.replace(/^\/$/, "") : "an address",
    async read() {
      if (!url) throw new Error("it is not a valid URL that starts with http:// or https://");
      const [search, jaeger] = [searchIn(url.searchParams), new Jaeger(url, access)];
      const named = url.searchParams.getAll("service");
      const services = named.length > 0 ? named : await jaeger.services();
      if (services.length > maxServices)
        throw new Error(`it has more than ${maxServices} services. Choose some with ?service=NAME&service=OTHER`);
      const spans: TraceSpan[][] = [];
      for (const service of services) spans.push(await jaeger.spans(service, search));
      const found = recordingOfSpans(spans.flat(), (name = "") => services.includes(name));
      if (found.requests.length + found.exceptions.length > 0) return { ...found, leftOut: [] };
      const whose = named.length > 0 ? ` of ${named.join(" or ")}` : "";
      throw new Error(`it has no trace${whose} with an HTTP request in the last ${search.lookback}`);
    },
  };
}

interface Search {
  lookback: string;
  limit: string;
  start: Date;
  end: Date;
}

function searchIn(query: URLSearchParams): Search {
  const [lookback, limit] = [query.get("lookback") ?? defaults.lookback, query.get("limit") ?? defaults.limit];
  if (!/^[1-9]\d*$/.test(limit) || Number(limit) > maxTraces)
    throw new Error(`its limit must be a number from 1 to ${maxTraces}`);
  // The UI counts in days and weeks too.
  const inHours = lookback.replace(/^(\d+)([dw])$/, (_, count, unit) => `${count * (unit === "d" ? 24 : 168)}h`);
  if (!durationPattern.test(inHours)) throw new Error("its lookback must be a duration such as 30m, 12h or 7d");
  const end = new Date();
  return { lookback, limit, start: new Date(Math.max(0, end.getTime() - parseDuration(inHours))), end };
}

class Jaeger {
  readonly #root: string;
  readonly #authorization: string | undefined;
  readonly #signal: AbortSignal | undefined;

  constructor({ origin, pathname, username, password }: URL, { token, signal }: Access) {
    this.#root = origin + pathname.replace(/(\/search|\/api(\/v3)?(\/traces)?)?\/*$/, "");
    const login = basicLogin(decoded(username), decoded(password));
    this.#authorization = username || password ? login : token ? `Bearer ${token.trim()}` : undefined;
    this.#signal = signal;
  }

  async services(): Promise<string[]> {
    const reply = servicesSchema.safeParse((await this.#get("services")) ?? (await this.#get("v3/services")));
    if (!reply.success) throw notJaeger();
    // Jaeger traces itself.
    return (reply.data ?? []).filter((name) => !/^jaeger(-query|-all-in-one|-collector)?$/.test(name));
  }

  async spans(service: string, search: Search): Promise<TraceSpan[]> {
    for (const [route, query] of searchRoutes({ ...search, service })) {
      const reply = await this.#get(route, query);
      if (reply !== undefined) return isNoTraces(reply) ? [] : spansInReply(reply);
    }
    throw notJaeger();
  }

  /** Nothing when the server has no such route. No redirect is followed, so credentials go nowhere else. */
  async #get(route: string, query: Record<string, string> = {}): Promise<unknown> {
    const url = Object.assign(new URL(`${this.#root}/api/${route}`), { search: new URLSearchParams(query).toString() });
    const timeout = AbortSignal.timeout(timeoutMs);
    try {
      const { statusCode, body } = await request(url, {
        headers: { accept: "application/json", authorization: this.#authorization },
        signal: AbortSignal.any([timeout, this.#signal ?? timeout]),
      });
      const reply = parseJson((await readBounded(body)).toString());
      if (statusCode === 200 || (statusCode === 404 && isNoTraces(reply))) return reply;
      if (statusCode === 404) return undefined;
      throw new Error(`it answered ${statusCode}${adviceOn(statusCode)}`);
    } catch (error) {
      throw timeout.aborted ? new Error(`it did not answer within ${formatDuration(timeoutMs)}`) : error;
    }
  }
}

const notJaeger = () => new Error("it has neither of Jaeger's query APIs, at /api and /api/v3");

function adviceOn(status: number): string {
  if (status === 401 || status === 403) return `. Set ${tokenVariable}, or put a user and password in the URL`;
  return status >= 300 && status < 400 ? ", a redirect, which is not followed. Give the final URL" : "";
}
