import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { createServer, type IncomingHttpHeaders } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { pino } from "pino";
import { onTestFinished } from "vitest";
import { FileCache } from "../../lib/file-cache.ts";
import { asText, parseJson } from "../../lib/json.ts";
import { Redactor } from "../../lib/redact.ts";
import { listen } from "../../lib/sockets.ts";
import { Credentials } from "../github/credentials.ts";
import { GitRemote } from "../github/git-remote.ts";
import { RunIndex } from "../kube/run-index.ts";
import { Metrics } from "../monitoring/metrics.ts";
import { Logins } from "../registry/logins.ts";
import { Registries } from "../registry/registries.ts";
import { someAudit } from "../sign-on/test-support/audit.ts";
import { type Role, Signer } from "../signer.ts";
import type { Grant } from "../store/attempt-files.ts";
import { Store } from "../store/store.ts";
import { baseSha, headSha, someSettings, uid } from "../test-support.ts";
import { DownloadRelay } from "./download-relay.ts";
import { createRunApi } from "./run-api.ts";

/** The run API on a new volume, with one open attempt. `secret` holds the keys of the Secret named "login". */
export async function someRunApi(
  changes: Parameters<typeof someSettings>[0] = {},
  grant: Partial<Grant> = {},
  secret: Record<string, string> = {},
) {
  const [dir = "", extras = ""] = await Promise.all(
    ["api", "extras"].map((name) => mkdtemp(join(tmpdir(), `trialrun-${name}-`))),
  );
  onTestFinished(async () => {
    for (const folder of [dir, extras]) await rm(folder, { recursive: true });
  });
  await mkdir(join(extras, "login"));
  for (const [key, value] of Object.entries(secret)) await writeFile(join(extras, "login", key), `${value}\n`);

  const settings = someSettings({ ...changes, operator: { ...someSettings().operator, loginsDir: extras } });
  const store = new Store(dir);
  const signer = new Signer(await store.signingKey());
  const redactor = new Redactor();
  const logins = new Logins(settings, redactor);
  const cache = await FileCache.open(join(extras, "cache"), 2 ** 22);
  const changed: string[] = [];
  const logged: Record<string, unknown>[] = [];
  const deps = {
    ...{ settings, store, signer, redactor, logins, cache },
    runs: new RunIndex(),
    audit: someAudit(),
    git: new GitRemote(new Credentials(settings.github, redactor)),
    registries: new Registries(settings, logins),
    downloads: new DownloadRelay(settings, logins, cache),
    log: pino({}, { write: (line) => logged.push(JSON.parse(line)) }),
    metrics: new Metrics(),
    onChange: (key: string) => void changed.push(key),
  };
  const app = createRunApi(deps);
  const as =
    (role: Role, who = { uid, attempt: 1 }) =>
    async (method: string, path: string, content?: string | object) => {
      const token = await signer.runApiToken({ ...who, role, run: "team/store" });
      const body = typeof content === "object" ? JSON.stringify(content) : content;
      return app.request(path, {
        method,
        body,
        headers: { authorization: `Bearer ${token}`, "git-protocol": "version=2" },
      });
    };

  async function openRun(uid: string, own: Partial<Grant> = {}) {
    const id = { uid, attempt: 1 };
    const files = store.attempt(id);
    await files.create();
    const pins = { head: { sha: headSha }, base: { sha: baseSha } };
    await files.grant.write({
      repository: "https://git.example/acme/store",
      ...pins,
      gatewayAddress: "10.0.0.1",
      ...grant,
      ...own,
    });
    return { id, files, runner: as("runner", id), gateway: as("gateway", id) };
  }
  return { ...deps, ...(await openRun(uid)), dir, changed, logged, app, as, openRun };
}

export interface Reply {
  status?: number;
  headers?: Record<string, string>;
  body: string | object;
}

/** Stands for a server that the administrator has named, and records what it is sent. */
export async function someUpstream(answer: (url: URL) => Reply | Promise<Reply>) {
  const calls: { url: string; headers: IncomingHttpHeaders; body: unknown }[] = [];
  const server = createServer(async (request, response) => {
    const { url = "", headers } = request;
    calls.push({ url, headers, body: parseJson(await text(request)) });
    const reply = await answer(new URL(url, origin));
    response.writeHead(reply.status ?? 200, reply.headers).end(asText(reply.body));
  });
  const { port, close } = await listen(server, { host: "127.0.0.1", port: 0 });
  onTestFinished(close);
  const origin = `http://127.0.0.1:${port}`;
  return { url: origin, calls, close };
}
