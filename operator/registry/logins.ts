import { unescape as decode } from "node:querystring";
import { RunError } from "../../crds/verdict.ts";
import type { Redactor } from "../../lib/redact.ts";
import { readLoginKey } from "../kube/secrets.ts";
import { matchesAny } from "../policy.ts";
import type { Login, Settings } from "../settings.ts";
import type { Grant } from "../store/attempt-files.ts";

/** For whom a registry is asked. */
export type Client = Pick<Grant, "repository" | "ownCommits">;

/** Ways out of a registry's URL, and the routes at which registries tell a client of its own login. */
const offLimits =
  /\/\.\.([/;]|$)|(?<!\/@[^/]+)\/auth([/;]|$)|\/-\/(npm|user|v1|whoami)([/;]|$)|\/api\/(v\d+\/)?(security|access|users?)\//i;

/** The one place that decides whom a registry's credentials serve. */
export class Logins {
  readonly #settings: Settings;
  readonly #redactor: Redactor;

  constructor(settings: Settings, redactor: Redactor) {
    this.#settings = settings;
    this.#redactor = redactor;
  }

  serves({ secret, repositories = ["**"] }: Login, { repository, ownCommits }: Client): boolean {
    return !secret || (ownCommits === true && matchesAny(repository, repositories));
  }

  packageRegistries(client: Client): Settings["registries"]["packages"] {
    return this.#settings.registries.packages.filter((entry) => this.serves(entry, client));
  }

  packageRegistryOf({ origin, pathname }: URL, client: Client): Login | undefined {
    // A server may decode the path before it resolves it.
    if (offLimits.test(decode(pathname).replace(/[/\\]+/g, "/"))) return undefined;
    return this.packageRegistries(client).find(({ url }) =>
      `${origin}${pathname}`.startsWith(new URL(url).href.replace(/\/?$/, "/")),
    );
  }

  async authorization(login: Login | undefined, client: Client): Promise<string | undefined> {
    if (!login?.secret || !this.serves(login, client)) return undefined;
    const name = login.secret;
    const read = (key: string) => readLoginKey(this.#settings.operator.loginsDir, name, key);
    const [username, password, token] = await Promise.all([read("username"), read("password"), read("token")]);
    const secret = password || token;
    if (!secret)
      throw new RunError(
        "SandboxRefused",
        `The operator's Secret ${name} needs the keys username and password, or token.`,
      );
    this.#redactor.add(secret);
    return username ? `Basic ${Buffer.from(`${username}:${secret}`).toString("base64")}` : `Bearer ${secret}`;
  }
}
