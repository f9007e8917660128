import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pino } from "pino";
import { Redactor } from "../../lib/redact.ts";
import { GitHubApi } from "../../operator/github/api.ts";
import { Credentials } from "../../operator/github/credentials.ts";
import type { Settings } from "../../operator/settings.ts";
import { someAudit } from "../../operator/sign-on/test-support/audit.ts";
import { Signer } from "../../operator/signer.ts";
import { Store } from "../../operator/store/store.ts";
import { someSettings } from "../../operator/test-support.ts";
import { Branches } from "./branches.ts";
import { startGitHub } from "./github/github.ts";

export const token = "ghp_0123456789abcdefghijklmnopqrstuvwxyz";

/** A log whose entries a test can read. */
export function recordedLog() {
  const entries: Record<string, unknown>[] = [];
  return { entries, log: pino({}, { write: (line) => entries.push(JSON.parse(line)) }) };
}

/** The stand-in with the repository acme/store, and the operator's own parts that talk to it. */
export async function setUpGitHub() {
  const dir = await mkdtemp(join(tmpdir(), "trialrun-github-"));
  const server = await startGitHub({ token });
  const branches = await Branches.create(server, "acme/store", join(dir, "store"), {
    "cart.js": Array.from({ length: 40 }, (_, index) => `// ${index + 1}\n`).join(""),
  });
  const [tokenFile, keyFile] = [join(dir, "token"), join(dir, "key.pem")];
  await writeFile(tokenFile, `${token}\n`);
  await writeFile(keyFile, server.accounts.privateKey);
  const store = new Store(join(dir, "data"));
  const signer = new Signer(await store.signingKey());

  /** Each call is like a restart of the operator. */
  function connect(auth: "token" | "app", changes: Partial<Settings> = {}) {
    const login = auth === "token" ? { tokenFile } : { app: { id: String(server.accounts.app.id), keyFile } };
    const settings = someSettings({ ...changes, github: { url: server.url, apiUrl: server.apiUrl, ...login } });
    const [redactor, clock] = [new Redactor(), { aheadMs: 0 }];
    const now = () => Date.now() + clock.aheadMs;
    const credentials = new Credentials(settings.github, redactor, now);
    const github = new GitHubApi(settings.github, credentials);
    return {
      settings,
      redactor,
      store,
      signer,
      credentials,
      github,
      now,
      clock,
      audit: someAudit(),
      ...recordedLog(),
    };
  }
  async function close() {
    await server.close();
    await rm(dir, { recursive: true });
  }
  return { server, branches, repository: `${server.url}/acme/store`, keyFile, connect, close };
}
