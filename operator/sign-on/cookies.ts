import { parse, serialize } from "hono/utils/cookie";
import { digestOf, newToken } from "../../lib/token.ts";

type Kind = "session" | "browser" | "pass";

/** Time enough to find a second factor. */
export const signingInMs = 15 * 60_000;

/** Of a `name=value` pair, or of a Set-Cookie header. */
export const isSignOnCookie = (text: string): boolean =>
  /^\s*(__Host-)?trialrun-(session|browser|pass)\s*=/i.test(text);

/** Sign-on's cookies on one host. The prefix `__Host-` keeps a sibling host, such as a preview, from setting them. */
export class Cookies {
  readonly #isSecure: boolean;
  readonly #sent: Record<string, string>;

  constructor(origin: string, header = "") {
    this.#isSecure = origin.startsWith("https:");
    this.#sent = parse(header);
  }

  get(kind: Kind): string | undefined {
    return this.#sent[this.#name(kind)];
  }

  /** For Set-Cookie. It is Lax, since people come by a link on GitHub and by the provider's redirect. */
  header(kind: Kind, value: string, expiresAt: number): string {
    // Browsers keep no cookie for longer.
    const maxAge = Math.min(Math.max(0, Math.floor((expiresAt - Date.now()) / 1000)), 400 * 86_400);
    const attributes = { path: "/", httpOnly: true, sameSite: "Lax", secure: this.#isSecure, maxAge } as const;
    return serialize(this.#name(kind), value, attributes);
  }

  /** Gives the browser a secret, whose digest may travel in URLs. It keeps one that it has, for the sake of other tabs. */
  markBrowser(): { browser: string; header: string } {
    const secret = this.get("browser") || newToken();
    return { browser: digestOf(secret), header: this.header("browser", secret, Date.now() + signingInMs) };
  }

  isBrowser(digest: string): boolean {
    const secret = this.get("browser");
    return secret !== undefined && digestOf(secret) === digest;
  }

  #name(kind: Kind): string {
    return `${this.#isSecure ? "__Host-" : ""}trialrun-${kind}`;
  }
}
