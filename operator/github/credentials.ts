import { readFile } from "node:fs/promises";
import type { Redactor } from "../../lib/redact.ts";
import type { Settings } from "../settings.ts";

/** The one place that decides where the GitHub token may go. */
export class Credentials {
  readonly #github: Settings["github"];
  readonly #redactor: Redactor;

  constructor(github: Settings["github"], redactor: Redactor) {
    this.#github = github;
    this.#redactor = redactor;
  }

  /** Read on each use, so that a rotated Secret needs no restart. */
  async tokenFor(url: string): Promise<string | undefined> {
    const { tokenFile, url: webUrl, apiUrl } = this.#github;
    if (!tokenFile || ![webUrl, apiUrl].some((own) => new URL(own).origin === new URL(url).origin)) return undefined;
    const token = (await readFile(tokenFile, "utf8")).trim();
    this.#redactor.add(token);
    return token || undefined;
  }
}
