import { buffer } from "node:stream/consumers";
import { type Dispatcher, request } from "undici";
import { RunError } from "../../crds/verdict.ts";
import { upTo } from "../../lib/bytes.ts";
import type { Credentials } from "./credentials.ts";
import { listRefsRequest, packetLines, refsIn } from "./ref-listing.ts";

const lookupTimeoutMs = 30_000;
const maxListingBytes = 32 * 2 ** 20;

export const advertisement = "info/refs?service=git-upload-pack";

interface UploadPackCall {
  endpoint: typeof advertisement | "git-upload-pack";
  headers: Record<string, string>;
  body?: Uint8Array;
  signal: AbortSignal;
}

/** Read-only git over HTTP, for any host. It follows no redirect, since policy has judged only the first URL. */
export class GitRemote {
  readonly #credentials: Credentials;

  constructor(credentials: Credentials) {
    this.#credentials = credentials;
  }

  /** Throws a `RunError` when the host denies the repository, and a plain error when the host is in trouble. */
  async call(repository: string, call: UploadPackCall): Promise<Dispatcher.ResponseData> {
    let reply = await this.#send(repository, call);
    if (reply.statusCode === 401 && this.#credentials.forget(repository)) {
      await reply.body.dump();
      reply = await this.#send(repository, call);
    }
    if (reply.statusCode === 200) return reply;
    await reply.body.dump();
    const answer = `the host answered ${reply.statusCode}`;
    if (reply.statusCode >= 500 || reply.statusCode === 429) throw new Error(`Could not read ${repository}: ${answer}`);
    const cause = reply.statusCode < 400 ? "It has moved" : "It does not exist, or the operator may not read it";
    throw new RunError("RepositoryNotFound", `Could not read ${repository}. ${cause} (${answer}).`);
  }

  async assertReadable(repository: string): Promise<void> {
    const signal = AbortSignal.timeout(lookupTimeoutMs);
    const headers = { "git-protocol": "version=2" };
    await (await this.call(repository, { endpoint: advertisement, headers, signal })).body.dump();
  }

  /** A full SHA is taken on trust: only a fetch can tell whether it exists. */
  async resolve(repository: string, ref: string): Promise<string> {
    if (/^[a-f0-9]{40}$/i.test(ref)) return ref.toLowerCase();
    // A branch before a tag of the same name.
    const names = [ref, `refs/heads/${ref}`, `refs/tags/${ref}`];
    const shas = await this.#listRefs(repository, names);
    const sha = names.map((name) => shas.get(`${name}^{}`) ?? shas.get(name)).find(Boolean);
    if (sha && /^[a-f0-9]{40}$/.test(sha)) return sha;
    throw new RunError(
      "CommitNotFound",
      `${repository} has no branch or tag ${JSON.stringify(ref)}. Give a branch, a tag or all 40 characters of a commit.`,
    );
  }

  async #send(repository: string, { endpoint, headers, body, signal }: UploadPackCall) {
    const authorization = await this.#authorization(repository);
    return request(`${repository}/${endpoint}`, {
      method: body ? "POST" : "GET",
      headers: { ...headers, "user-agent": "git/trialrun", ...(authorization && { authorization }) },
      body,
      signal,
    });
  }

  /** Not by running git, which would need the proxy and the private CA told to it in ways of its own. */
  async #listRefs(repository: string, names: string[]): Promise<Map<string, string>> {
    const signal = AbortSignal.timeout(lookupTimeoutMs);
    const read = async (call: Omit<UploadPackCall, "signal">) =>
      buffer(upTo(maxListingBytes, (await this.call(repository, { ...call, signal })).body));
    const headers = { "git-protocol": "version=2" };
    const greeting = packetLines(await read({ endpoint: advertisement, headers }));
    // An older host has listed all its refs already.
    if (!greeting.includes("version 2")) return refsIn(greeting);
    const listing = await read({
      endpoint: "git-upload-pack",
      headers: { ...headers, "content-type": "application/x-git-upload-pack-request" },
      body: listRefsRequest(names),
    });
    return refsIn(packetLines(listing));
  }

  async #authorization(repository: string): Promise<string | undefined> {
    const token = await this.#credentials.tokenFor(repository);
    return token && `Basic ${Buffer.from(`x-access-token:${token}`).toString("base64")}`;
  }
}
