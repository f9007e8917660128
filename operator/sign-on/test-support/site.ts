import { createServer, type IncomingHttpHeaders, type IncomingMessage, type RequestListener, request } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { CookieJar } from "tough-cookie";
import { onTestFinished } from "vitest";
import type { PullRequestRun, RunSpec, RunStatus } from "../../../crds/pull-request-run.ts";
import { ports } from "../../../crds/sandbox-pods.ts";
import { dial, listen, serveTunnels, splice } from "../../../lib/sockets.ts";
import { digestOf } from "../../../lib/token.ts";
import { keyOf } from "../../kube/runs.ts";
import { previewUrl } from "../../preview/address.ts";
import { createPreviewServer } from "../../preview/server.ts";
import { evidenceUrl, runPageUrl, signedUrl } from "../../server/links.ts";
import { createPeopleServer } from "../../server/people.ts";
import { someRunApi } from "../../server/test-support.ts";
import type { Settings } from "../../settings.ts";
import { failedReport, someRun } from "../../test-support.ts";
import type { SignOnSettings } from "../settings.ts";
import { clientSecret, startProvider } from "./provider.ts";
import { someSignOn } from "./settings.ts";

export const publicUrl = "https://trialrun.acme.example";
/** One site with the evidence host, which is the harder case. */
const previews = { domain: "previews.acme.example", scheme: "https", public: false } as const;

export interface Reply {
  status: number;
  headers: IncomingHttpHeaders;
  body: string;
  url: string;
}
type Init = { method?: string; headers?: Record<string, string>; body?: string };

export async function serveOnLoopback(server: Parameters<typeof listen>[0], host = "127.0.0.1", port = 0) {
  const listening = await listen(server, { host, port });
  onTestFinished(listening.close);
  return listening.port;
}

/** The operator's servers for people and previews, and a provider. With `false`, sign-on is off. */
export async function someSite(signOn: Partial<SignOnSettings> | false = {}, { groupsInIdToken = false } = {}) {
  const provider = await startProvider(`${publicUrl}/sign-on/callback`, { groupsInIdToken });
  const api = await someRunApi({ evidence: { publicUrl }, previews }, {}, { secret: clientSecret });
  const clientSecretFile = join(api.settings.operator.loginsDir, "login", "secret");
  if (signOn) api.settings.signOn = someSignOn({ issuer: provider.issuer, clientSecretFile, ...signOn });
  api.runs.isSynced = true;
  const resources = new Map<string, PullRequestRun>();
  const reads: string[] = [];
  const listening = { people: 0, previews: 0 };

  /** Each call is like another replica, or a restart. */
  async function start(changes: Partial<Settings> = {}): Promise<void> {
    const deps = { ...api, settings: { ...api.settings, ...changes } };
    const findRun = async (key: string) => {
      reads.push(key);
      return resources.get(key);
    };
    listening.people = await serveOnLoopback(createPeopleServer(deps, findRun));
    listening.previews = await serveOnLoopback(createPreviewServer(deps));
  }
  await start();

  function portOf(hostname: string): number {
    if (hostname.endsWith(previews.domain)) return listening.previews;
    if (hostname === new URL(publicUrl).hostname) return listening.people;
    if (hostname === "127.0.0.1") return Number(new URL(provider.issuer).port);
    throw new Error(`The test was led to ${hostname}`);
  }

  async function send(url: string, { method, headers, body }: Init = {}): Promise<Reply> {
    const { host, hostname, pathname, search } = new URL(url);
    const target = { host: "127.0.0.1", port: portOf(hostname), path: pathname + search, agent: false };
    const reply = await new Promise<IncomingMessage>((resolve, reject) =>
      request({ ...target, method, headers: { host, ...headers } }, resolve)
        .on("error", reject)
        .end(body),
    );
    return { status: reply.statusCode ?? 0, headers: reply.headers, body: await text(reply), url };
  }

  /** Keeps cookies, follows redirects and fills in the provider's form, as a person with a browser does. */
  function person(name: string) {
    const jar = new CookieJar();
    async function step(url: string, init: Init = {}): Promise<Reply> {
      const headers = { accept: "text/html", cookie: await jar.getCookieString(url), ...init.headers };
      const reply = await send(url, { ...init, headers });
      for (const cookie of reply.headers["set-cookie"] ?? []) await jar.setCookie(cookie, url);
      return reply;
    }
    /** Stops short of an address that holds `until`. */
    async function visit(start: string, until?: string): Promise<Reply> {
      let url = start;
      for (let hops = 0; hops < 20; hops++) {
        const isForm = url.includes("/interaction/");
        const reply = await step(url, isForm ? { method: "POST", body: `name=${name}` } : {});
        if (!reply.headers.location) return reply;
        url = new URL(reply.headers.location, url).href;
        if (until && url.includes(until)) return { ...reply, url };
      }
      throw new Error(`${start} redirects without end`);
    }
    return { step, visit, cookiesFor: (url: string) => jar.getCookieString(url) };
  }

  let made = 0;
  async function addRun(spec: Partial<RunSpec> = {}, status: Partial<RunStatus> = {}) {
    const number = ++made;
    const id = { uid: `${String(number).padStart(8, "0")}-7a54-4c0a-9d0e-3f1d2a6b8c55`, attempt: 1 };
    const accessUrl = signedUrl(api, "access", id);
    let version = 0;
    function setStatus(next: Partial<RunStatus>): void {
      const run = someRun({ pullRequest: number, ...spec }, { attempt: 1, accessUrl, ...next });
      Object.assign(run.metadata, { uid: id.uid, name: `run-${number}`, resourceVersion: String(++version) });
      resources.set(keyOf(run), run);
      api.runs.set(run);
    }
    setStatus(status);
    const { files } = await api.openRun(id.uid);
    await files.report.write(failedReport());

    /** Puts `app` behind a runner's tunnel. That port is fixed, so each runner has a loopback address of its own. */
    async function keep(app: RequestListener) {
      const server = createServer(app);
      const port = await serveOnLoopback(server);
      const runner = createServer();
      serveTunnels(runner, digestOf(api.signer.previewToken(id)), async () => {
        const upstream = await dial({ host: "127.0.0.1", port });
        return (socket) => splice(socket, upstream);
      });
      const address = `127.1.${port >> 8}.${port & 255}`;
      await serveOnLoopback(runner, address, ports.preview);
      await files.runnerAddress.write(address);
      await files.progress.write({ message: "", preview: [{ service: "web", port: 3000 }] });
      return server;
    }
    const urls = { page: runPageUrl(api, id.uid), preview: previewUrl(api, id) ?? "", accessUrl };
    return { id, files, setStatus, keep, ...urls, evidence: (path = "index.html") => evidenceUrl(api, id, path) };
  }

  return { ...api, provider, reads, listening, start, portOf, send, person, addRun };
}
