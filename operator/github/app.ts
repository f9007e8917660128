import { createPrivateKey } from "node:crypto";
import { readFile } from "node:fs/promises";
import type { Octokit } from "@octokit/rest";
import { SignJWT } from "jose";
import { LRUCache } from "lru-cache";
import { createClient, type RepositoryName } from "./client.ts";
import { ifNotFound } from "./errors.ts";
import type { Transport } from "./transport.ts";

/** So that a token does not expire in the middle of a fetch. */
const spareMs = 5 * 60_000;
const uninstalledMs = 30_000;

export interface AppSettings {
  id: string;
  keyFile: string;
}

/** Turns the App's key into tokens, each for one repository. */
export class GitHubApp {
  readonly #client: Octokit;
  readonly #tokens: LRUCache<string, { token?: string }, RepositoryName>;

  constructor(settings: AppSettings, apiUrl: string, transport: Transport) {
    this.#client = createClient(apiUrl, transport, { account: "", token: () => signedClaim(settings) });
    this.#tokens = new LRUCache({
      max: 1000,
      ttl: uninstalledMs,
      // A token that is being minted when another caller forgets the old one is still wanted.
      ignoreFetchAbort: true,
      fetchMethod: async (_key, _stale, { options, context }) => {
        const minted = await this.#mint(context);
        if (minted) options.ttl = Math.max(Date.parse(minted.expires_at) - Date.now() - spareMs, 1000);
        return { token: minted?.token };
      },
    });
  }

  /** Undefined where the App is not installed. */
  async tokenFor(name: RepositoryName): Promise<string | undefined> {
    return (await this.#tokens.fetch(keyOf(name), { context: name }))?.token;
  }

  forget(name: RepositoryName): void {
    this.#tokens.delete(keyOf(name));
  }

  async identity(): Promise<{ login: string; appId?: number }> {
    const { data } = await this.#client.rest.apps.getAuthenticated();
    return { login: `${data?.slug}[bot]`, appId: data?.id };
  }

  async #mint(name: RepositoryName) {
    const { apps } = this.#client.rest;
    const installation = await apps.getRepoInstallation({ ...name }).catch(ifNotFound);
    if (!installation) return undefined;
    return (
      await apps.createInstallationAccessToken({ installation_id: installation.data.id, repositories: [name.repo] })
    ).data;
  }
}

const keyOf = ({ owner, repo }: RepositoryName) => `${owner}/${repo}`.toLowerCase();

/** The key is read on each use, so that a rotated Secret needs no restart. */
export async function signedClaim({ id, keyFile }: AppSettings): Promise<string> {
  const pem = await readFile(keyFile, "utf8");
  try {
    // GitHub allows ten minutes, and its clock may be behind ours.
    const claim = new SignJWT()
      .setProtectedHeader({ alg: "RS256" })
      .setIssuer(id)
      .setIssuedAt("1m ago")
      .setExpirationTime("8m");
    return await claim.sign(createPrivateKey(pem.replace(/^\uFEFF/, "").replaceAll("\\n", "\n")));
  } catch {
    throw new Error(
      "The Secret in github.app.keySecret does not hold the App's private key, as GitHub's .pem file has it.",
    );
  }
}
