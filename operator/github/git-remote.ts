import { devNull, tmpdir } from "node:os";
import { execa } from "execa";
import { type Dispatcher, request } from "undici";
import { RunError } from "../../crds/verdict.ts";
import type { Credentials } from "./credentials.ts";

const lookupTimeoutMs = 30_000;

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
    // A branch before a tag of the same name. `^{}` is the commit that an annotated tag points at.
    const candidates = [ref, `refs/heads/${ref}`, `refs/tags/${ref}`].flatMap((name) => [`${name}^{}`, name]);
    const shas = await this.#listRefs(repository, candidates);
    const sha = candidates.map((name) => shas.get(name)).find(Boolean);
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

  async #listRefs(repository: string, patterns: string[]): Promise<Map<string, string>> {
    const authorization = await this.#authorization(repository);
    const { stdout } = await execa(
      "git",
      ["-c", "http.followRedirects=false", "ls-remote", "--", repository, ...patterns],
      {
        cwd: tmpdir(),
        timeout: lookupTimeoutMs,
        extendEnv: false,
        env: {
          PATH: process.env.PATH,
          GIT_CONFIG_GLOBAL: devNull,
          GIT_CONFIG_NOSYSTEM: "1",
          GIT_TERMINAL_PROMPT: "0",
          // In the environment, because arguments show in process lists and error messages.
          GIT_CONFIG_COUNT: authorization ? "1" : "0",
          GIT_CONFIG_KEY_0: "http.extraHeader",
          GIT_CONFIG_VALUE_0: `Authorization: ${authorization}`,
        },
      },
    );
    return new Map([...stdout.matchAll(/^(\w+)\t([^\n]+)$/gm)].map(([, sha = "", name = ""]) => [name, sha]));
  }

  async #authorization(repository: string): Promise<string | undefined> {
    const token = await this.#credentials.tokenFor(repository);
    return token && `Basic ${Buffer.from(`x-access-token:${token}`).toString("base64")}`;
  }
}
