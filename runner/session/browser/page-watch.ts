import type { BrowserContext, Request, Response } from "playwright-core";
import { truncate } from "../../../lib/text.ts";
import type { SideNetwork } from "../../side/side.ts";
import type { Identity } from "../identity.ts";
import type { ConsoleLine, Exchange, Lack, PageError, Performed } from "../observation.ts";

const keptPerStep = 500;
const keptLacks = 20;
const maxJsonBytes = 100_000;
/** The server ended the connection. Other failures are the page's own doing, such as leaving mid-request. */
const droppedConnection = /ERR_(EMPTY_RESPONSE|CONNECTION_(RESET|CLOSED))/;

const lackKinds: Record<string, Lack["kind"]> = { script: "script", fetch: "data", xhr: "data" };

/** Listens to a browser context: what its pages ask of the app, and what they throw. */
export class PageWatch {
  readonly #side: SideNetwork;
  /** When each request that has no reply yet was sent. */
  readonly #waiting = new Map<Request, number>();
  #exchanges: Exchange[] = [];
  #errors: PageError[] = [];
  #console: ConsoleLine[] = [];
  /** What the current document asked of other hosts in vain. */
  #lacking: Lack[] = [];
  #lastActivity = 0;
  #navigatedAt = 0;

  constructor(context: BrowserContext, side: SideNetwork, identity: Identity) {
    this.#side = side;
    context.on("request", (request) => {
      if (!this.#isOwn(request)) return;
      this.#waiting.set(request, Date.now());
      const { authorization } = request.headers();
      if (authorization) identity.authorization.set(new URL(request.url()).origin, authorization);
    });
    context.on("response", (response) => {
      const exchange = this.#end(response.request(), response.status(), response.headers());
      if (exchange) void addJson(exchange, response);
      if (response.status() >= 500) this.#noteLack(response.request());
    });
    context.on("console", (line) => {
      const isKept = this.#console.length < (line.type() === "error" ? 2 * keptPerStep : keptPerStep);
      const text = truncate(line.text(), 2000);
      if (isKept) this.#console.push({ time: Date.now(), level: line.type(), text, lacking: this.#lacking });
    });
    context.on("requestfailed", (request) => {
      this.#end(request, droppedConnection.test(request.failure()?.errorText ?? "") ? "dropped" : undefined);
      this.#noteLack(request);
    });
    context.on("page", (page) => {
      page.on("pageerror", ({ name, message, stack = "" }) =>
        this.#threw(name ? `${name}: ${message}` : message, stack),
      );
      page.on("crash", () => this.#threw("The page crashed the browser tab", ""));
      // Requests of a page that was left are not always reported as failed.
      page.on("domcontentloaded", () => {
        for (const [request, sentAt] of this.#waiting) if (sentAt < this.#navigatedAt) this.#waiting.delete(request);
      });
    });
  }

  /** When the app was last busy with a request that was sent after `since`. */
  busyUntil(since = 0): number {
    return [...this.#waiting.values()].some((sentAt) => sentAt >= since) ? Date.now() : this.#lastActivity;
  }

  /** Requests that have waited since before `time`. */
  unanswered(time: number): Exchange[] {
    return [...this.#waiting].flatMap(([request, sentAt]) =>
      sentAt <= time ? [exchangeOf(request, sentAt, "unanswered")] : [],
    );
  }

  /** What happened since this was last asked. */
  take(): Pick<Performed, "exchanges" | "pageErrors" | "console"> {
    return {
      exchanges: this.#exchanges.splice(0),
      pageErrors: this.#errors.splice(0),
      console: this.#console.splice(0),
    };
  }

  get lacking(): Lack[] {
    return this.#lacking;
  }

  #noteLack(request: Request): void {
    const kind = lackKinds[request.resourceType()];
    const url = truncate(request.url(), 500);
    if (!kind || !url.startsWith("http") || this.#isOwn(request)) return;
    const others = this.#lacking.filter((lack) => lack.url !== url).slice(0, keptLacks);
    this.#lacking = [...others, { url, kind, time: Date.now() }];
  }

  #isOwn(request: Request): boolean {
    const url = new URL(request.url());
    return (
      url.protocol.startsWith("http") && this.#side.isOwnHost(url.hostname) && request.resourceType() !== "eventsource"
    );
  }

  #end(
    request: Request,
    result: Exchange["result"] | undefined,
    headers?: Record<string, string>,
  ): Exchange | undefined {
    const sentAt = this.#waiting.get(request);
    if (sentAt === undefined) return undefined;
    this.#waiting.delete(request);
    this.#lastActivity = Date.now();
    if (request.isNavigationRequest() && isTopLevel(request)) [this.#navigatedAt, this.#lacking] = [sentAt, []];
    if (result === undefined || this.#exchanges.length >= keptPerStep) return undefined;
    const exchange = { ...exchangeOf(request, sentAt, result), reply: headers && { headers } };
    this.#exchanges.push(exchange);
    return exchange;
  }

  #threw(message: string, stack: string): void {
    if (this.#errors.length >= keptPerStep) return;
    const texts = { message: truncate(message, 2000), stack: truncate(stack, 8000) };
    this.#errors.push({ time: Date.now(), ...texts, lacking: this.#lacking });
  }
}

/** No step waits for the text: it is there by the time that the page has settled. */
async function addJson({ reply, resourceType = "" }: Exchange, response: Response): Promise<void> {
  if (!reply?.headers["content-type"]?.includes("json") || lackKinds[resourceType] !== "data") return;
  try {
    if ((await response.request().sizes()).responseBodySize > maxJsonBytes) return;
    reply.text = truncate(await response.text(), maxJsonBytes);
  } catch {
    // The page has moved on, and the browser has dropped the body.
  }
}

function exchangeOf(request: Request, startedAt: number, result: Exchange["result"]): Exchange {
  const body = request.postData();
  return {
    method: request.method(),
    url: truncate(request.url(), 2000),
    resourceType: request.resourceType(),
    headers: request.headers(),
    body: body === null ? undefined : truncate(body, 10_000),
    startedAt,
    durationMs: Date.now() - startedAt,
    result,
  };
}

function isTopLevel(request: Request): boolean {
  try {
    return request.frame().parentFrame() === null;
  } catch {
    // The first request of a new window has no frame yet.
    return false;
  }
}
