import { resolve } from "node:path";
import { RunError } from "../../crds/verdict.ts";
import { shorten } from "../../lib/text.ts";
import type { Checkout } from "./checkout.ts";
import { GitError, type GitOptions, git, gitOrNothing } from "./git.ts";
import { isShallow } from "./refs.ts";
import { isPartial, webUrlOf } from "./remotes.ts";

/** What says how the user reaches a remote. */
const accessSettings = "^(credential|http|ssh|protocol|safe)[.]|^core[.](sshcommand|askpass|gitproxy)$";
const refusedLogin = /could not read (Username|Password)|Authentication failed|error: 40[13]|repository '.*' not found/;

export interface RemoteRefs {
  shas: Map<string, string>;
  /** The ref that the remote's HEAD names. */
  defaultRef?: string;
}

/**
 * Fetches from one of the user's remotes, with their credentials, into our own store. Their refs, index and objects stay
 * as they are, and nothing asks a question.
 */
export class Fetcher {
  readonly #name: string;
  readonly #url: string;
  readonly #options: GitOptions;
  readonly #settings: string[][];
  #token: string | undefined;

  private constructor(name: string, url: string, options: GitOptions, settings: string[][], token?: string) {
    this.#name = name;
    this.#url = url;
    this.#options = options;
    this.#settings = settings;
    this.#token = token;
  }

  /** `token` is for the remote's host, and is sent only when git's own credentials do not get in. */
  static async open({ options, store }: Checkout, remote: string, token?: string): Promise<Fetcher> {
    const address = await git(["remote", "get-url", "--", remote], options);
    const top = (await gitOrNothing(["rev-parse", "--show-toplevel"], options)) ?? options.cwd;
    const url = /^[^/]+:/.test(address) ? address : resolve(top, address);
    const listing = (await gitOrNothing(["config", "-z", "--get-regexp", accessSettings], options)) ?? "";
    const theirs = [...listing.matchAll(/([^\n\0]+)(?:\n([^\0]*))?\0/g)].map(([, key = "", value = "true"]) => [
      key,
      value,
    ]);
    const settings = [["http.lowSpeedLimit", "1"], ["http.lowSpeedTime", "60"], ...theirs];
    // The remote would leave out what such a clone only seems to have.
    if ((await isShallow(options)) || (await isPartial(options))) await store.stopBorrowing();
    const env = { ...store.options.env, GCM_INTERACTIVE: "never", ...quietSsh(theirs) };
    return new Fetcher(remote, url, { ...store.options, env }, settings, token);
  }

  async list(refs: string[]): Promise<RemoteRefs> {
    const listing = await this.#git(["ls-remote", "--symref", "--", this.#url, "HEAD", ...refs]);
    const found = [...listing.matchAll(/^([a-f0-9]+)\t(.+)$/gm)].map(([, sha = "", ref = ""]) => [ref, sha] as const);
    return { shas: new Map(found), defaultRef: /^ref: (\S+)\tHEAD$/m.exec(listing)?.[1] };
  }

  /** Each of `refs`, which may be a commit's id, gets its key as its name in the store. */
  async fetch(refs: Record<string, string>): Promise<void> {
    const refspecs = Object.entries(refs).map(([name, ref]) => `+${ref}:refs/heads/${name}`);
    await this.#git([
      "fetch",
      "--quiet",
      "--no-tags",
      "--no-auto-gc",
      "--update-shallow",
      "--",
      this.#url,
      ...refspecs,
    ]);
  }

  async #git(args: string[]): Promise<string> {
    // In the environment, since a command line can be read by other processes.
    const config = this.#settings.flatMap(([key, value], index) => [
      [`GIT_CONFIG_KEY_${index}`, key],
      [`GIT_CONFIG_VALUE_${index}`, value],
    ]);
    const env = { ...this.#options.env, ...Object.fromEntries(config), GIT_CONFIG_COUNT: `${this.#settings.length}` };
    try {
      return await git(args, { ...this.#options, env });
    } catch (error) {
      if (!(error instanceof GitError)) throw error;
      if (refusedLogin.test(error.message) && this.#takeToken()) return this.#git(args);
      const cause = shorten(error.message.replace(/\/\/[^/\s]*@/g, "//"), 600);
      throw new RunError(
        "RepositoryNotFound",
        `The remote ${this.#name} cannot be read. Check that git fetch ${this.#name} works without asking anything.\n${cause}`,
      );
    }
  }

  /** As a header, since a credential helper would keep it. A redirect must not take it to another host. */
  #takeToken(): boolean {
    const site = /^https?:/.test(this.#url) && webUrlOf(this.#url);
    if (!this.#token || !site) return false;
    const login = Buffer.from(`x-access-token:${this.#token}`).toString("base64");
    const key = `http.${site}.extraHeader`;
    this.#settings.push([key, ""], [key, `Authorization: Basic ${login}`], ["http.followRedirects", "false"]);
    this.#token = undefined;
    return true;
  }
}

/** OpenSSH would ask on the terminal for a passphrase, or about a host that it does not know. */
function quietSsh(settings: string[][]): Record<string, string> {
  const { GIT_SSH_COMMAND, GIT_SSH } = process.env;
  const configured = settings.findLast(([key]) => key === "core.sshcommand")?.[1];
  const command = GIT_SSH_COMMAND || configured || (GIT_SSH ? "" : "ssh");
  return /^(\S*\/)?ssh(\s|$)/.test(command)
    ? { GIT_SSH_COMMAND: `${command} -o BatchMode=yes -o ConnectTimeout=30` }
    : {};
}
