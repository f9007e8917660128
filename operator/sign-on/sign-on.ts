import { LRUCache } from "lru-cache";
import { messageOf, oneLine, shorten } from "../../lib/text.ts";
import { digestOf } from "../../lib/token.ts";
import type { ServerDeps } from "../server/deps.ts";
import { publicBase } from "../server/links.ts";
import { Provider } from "./provider.ts";
import { type Seals, sealsFor } from "./seals.ts";
import type { SignOnSettings } from "./settings.ts";
import { type Viewer, viewerFrom } from "./viewer.ts";

export const signOnPaths = {
  start: "/sign-on/start",
  callback: "/sign-on/callback",
  signOut: "/sign-on/out",
  /** Gives a ticket for a preview. */
  preview: "/sign-on/preview",
  /** On a preview's host, where it takes the ticket. */
  ticket: "/.trialrun/sign-on",
} as const;

/** How long a token that was revoked may go on working. */
const bearerMemoryMs = 60_000;

/** The parts of sign-on on the evidence host. */
export class SignOn {
  readonly settings: SignOnSettings;
  readonly base: string;
  readonly seals: Seals;
  readonly provider: Provider;
  readonly #bearers = new LRUCache<string, Viewer>({ max: 1000 });

  constructor(deps: Pick<ServerDeps, "settings" | "signer" | "redactor">, settings: SignOnSettings) {
    this.settings = settings;
    this.base = publicBase(deps.settings);
    this.seals = sealsFor(deps.signer, settings);
    this.provider = new Provider(settings, this.base + signOnPaths.callback, deps.redactor);
  }

  async bearerOf(token: string): Promise<Viewer | undefined> {
    const known = this.#bearers.get(digestOf(token));
    if (known && known.expiresAt > Date.now()) return known;
    const claims = await this.provider.claimsOfBearer(token);
    if (!claims) return undefined;
    const expiresAt = Math.min(Date.now() + bearerMemoryMs, Number(claims.exp ?? Infinity) * 1000);
    const viewer = viewerFrom(claims, this.settings, expiresAt);
    this.#bearers.set(digestOf(token), viewer);
    return viewer;
  }
}

/** For the log. The error itself may hold tokens. */
export function providerProblem(error: unknown): string {
  const { error: code, error_description: description } = error as Record<string, unknown>;
  const parts = [messageOf(error), code, description];
  return shorten(oneLine(parts.filter((part) => typeof part === "string").join(": ")), 500);
}
