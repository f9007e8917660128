import type { Redactor } from "../../lib/redact.ts";
import { readSecret } from "../kube/secrets.ts";
import type { Settings } from "../settings.ts";
import { GitHubApp } from "./app.ts";
import type { RepositoryName } from "./client.ts";
import { Transport } from "./transport.ts";

/** The one place that decides where a GitHub token may go. */
export class Credentials {
  readonly transport: Transport;
  readonly app: GitHubApp | undefined;
  readonly #github: Settings["github"];
  readonly #redactor: Redactor;

  constructor(github: Settings["github"], redactor: Redactor, now = Date.now) {
    this.#github = github;
    this.#redactor = redactor;
    this.transport = new Transport(github.apiUrl, now);
    this.app = github.app && new GitHubApp(github.app, github.apiUrl, this.transport);
  }

  /** Undefined for a repository on any other host. */
  nameOf(repository: string): RepositoryName | undefined {
    const { origin, pathname } = new URL(repository);
    const [, owner, repo] = /^\/([^/]+)\/([^/]+)$/.exec(pathname) ?? [];
    return owner && repo && origin === new URL(this.#github.url).origin ? { owner, repo } : undefined;
  }

  /** An App's tokens come and go by the hour, and the redactor knows them by their form. */
  async tokenFor(repository: string): Promise<string | undefined> {
    if (new URL(repository).origin !== new URL(this.#github.url).origin) return undefined;
    if (!this.app) return readSecret(this.#github.tokenFile, this.#redactor);
    const name = this.nameOf(repository);
    return name && this.app.tokenFor(name);
  }

  /** For a token that GitHub has turned down. Says whether there will be another. */
  forget(repository: string): boolean {
    const name = this.nameOf(repository);
    if (name) this.app?.forget(name);
    return Boolean(name && this.app);
  }

  webhookSecret(): Promise<string | undefined> {
    return readSecret(this.#github.webhookSecretFile, this.#redactor);
  }
}
