import type { Octokit } from "@octokit/rest";
import { RunError } from "../../crds/verdict.ts";
import type { Settings } from "../settings.ts";
import { createClient, type RepositoryName } from "./client.ts";
import type { Credentials } from "./credentials.ts";
import { GitHubRefusal } from "./errors.ts";

export interface Identity {
  login: string;
  /** Only an App can write check runs. */
  appId?: number;
}

/** One repository, as the other files of this folder take it. Octokit's types go no further than they do. */
export interface Remote {
  url: string;
  name: RepositoryName;
  client: Octokit;
  /** Who our writes come from. It throws a `GitHubRefusal` when nobody. */
  identity(): Promise<Identity>;
}

export class GitHubApi {
  readonly #settings: Settings["github"];
  readonly #credentials: Credentials;

  constructor(settings: Settings["github"], credentials: Credentials) {
    this.#settings = settings;
    this.#credentials = credentials;
  }

  hosts(repository: string): boolean {
    return this.#credentials.nameOf(repository) !== undefined;
  }

  /** `url` is canonical. */
  remote(url: string, { canWait = false } = {}): Remote {
    const credentials = this.#credentials;
    const { app, transport } = credentials;
    const name = credentials.nameOf(url);
    if (!name) {
      throw new RunError(
        "BadUsage",
        `pullRequest works only for repositories on ${this.#settings.url}. For ${url}, give head and base instead.`,
      );
    }
    const client = createClient(this.#settings.apiUrl, transport, {
      account: app ? name.owner.toLowerCase() : "",
      canWait,
      token: () => credentials.tokenFor(url),
      forget: () => credentials.forget(url),
    });
    async function identify(): Promise<Identity> {
      if (await credentials.tokenFor(url)) return app?.identity() ?? (await client.rest.users.getAuthenticated()).data;
      if (app) throw new GitHubRefusal(403, `The App is not installed on ${url}.`);
      throw new GitHubRefusal(401, "The operator has no token. Set github.tokenSecret.name or github.app.");
    }
    let identity: Promise<Identity> | undefined;
    return { url, name, client, identity: () => (identity ??= identify()) };
  }
}
