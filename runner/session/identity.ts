import type { BrowserContext } from "playwright-core";
import { Cookie, CookieJar } from "tough-cookie";

const sameSites = { strict: "Strict", lax: "Lax", none: "None" } as const;

/** The cookies and headers that a user's browser and requests share. */
export class Identity {
  /** The last Authorization header that the page sent, by origin. */
  readonly authorization = new Map<string, string>();
  /** Names the current step to an app that has OpenTelemetry. */
  traceparent = "";
  #jar = new CookieJar(undefined, { looseMode: true });
  #newerIn: "jar" | "browser" | undefined;
  #context: BrowserContext | undefined;
  #pulled: Promise<void> | undefined;

  async cookieHeader(url: URL): Promise<string> {
    // Requests that are sent at once share one reading of the browser's cookies.
    if (this.#newerIn === "browser") [this.#pulled, this.#newerIn] = [this.#pull(), undefined];
    await this.#pulled;
    return this.#jar.getCookieString(url.href);
  }

  async keepCookies(url: URL, headers: string[]): Promise<void> {
    for (const header of headers) await this.#jar.setCookie(header, url.href, { ignoreError: true });
    if (headers.length > 0) this.#newerIn = "jar";
  }

  async handTo(context: BrowserContext): Promise<void> {
    if (this.#newerIn === "jar") await this.#push(context);
    this.#context = context;
    this.#newerIn = "browser";
  }

  async #pull(): Promise<void> {
    this.#jar = new CookieJar(undefined, { looseMode: true });
    for (const { name, domain, expires, sameSite, ...rest } of (await this.#context?.cookies()) ?? []) {
      const cookie = new Cookie({
        ...rest,
        key: name,
        domain: domain.replace(/^\./, ""),
        hostOnly: !domain.startsWith("."),
        expires: expires < 0 ? "Infinity" : new Date(expires * 1000),
        sameSite: sameSite.toLowerCase(),
      });
      await this.#jar.store.putCookie(cookie);
    }
  }

  async #push(context: BrowserContext): Promise<void> {
    await context.clearCookies();
    for (const cookie of await this.#jar.store.getAllCookies()) {
      if (cookie.TTL() <= 0) continue;
      const { key: name, value, domain, hostOnly, path, secure, httpOnly, sameSite } = cookie;
      const place = { domain: `${hostOnly ? "" : "."}${domain}`, path: path ?? "/" };
      const policy = { secure, httpOnly, sameSite: sameSites[sameSite as keyof typeof sameSites] };
      // Chromium refuses a malformed cookie here, just as it would from a server.
      await context.addCookies([{ name, value, ...place, ...policy }]).catch(() => {});
    }
  }
}
