import { randomBytes, randomUUID } from "node:crypto";
import { request } from "node:http";
import { text } from "node:stream/consumers";
import { UnsecuredJWT } from "jose";
import { describe, expect, onTestFinished, test } from "vitest";
import type { RunStatus } from "../../crds/pull-request-run.ts";
import { runApiRoutes as routes } from "../../crds/run-api.ts";
import { listen } from "../../lib/sockets.ts";
import { previewUrl } from "../preview/address.ts";
import { createPreviewServer } from "../preview/server.ts";
import { imageForPod } from "../registry/pod-image.ts";
import type { AttemptId } from "../run/attempt-id.ts";
import { type Role, Signer } from "../signer.ts";
import { failedReport, someModel, someRun, someSideRequest, uid } from "../test-support.ts";
import { accessServer } from "./access.ts";
import { createEvidenceServer } from "./evidence.ts";
import { evidenceUrl, memoryUrl, signedUrl } from "./links.ts";
import { memoryServer } from "./memory-routes.ts";
import { createPullRelay } from "./pull-relay.ts";
import { someRunApi, someUpstream } from "./test-support.ts";

const roles: Role[] = ["runner", "gateway"];
const digest = `sha256:${"a".repeat(64)}`;

/** Bodies that a route accepts, so that a call gets as far as writing. */
const bodies: Record<string, object> = {
  [routes.sides]: someSideRequest(),
  [routes.log]: [],
  [routes.progress]: { message: "Building" },
  [routes.report]: failedReport(),
  [routes.model]: { messages: [{ role: "user", content: "Hello" }] },
};
const bodyFor = (path: string) => JSON.stringify(Object.entries(bodies).find(([at]) => path.startsWith(at))?.[1] ?? {});

/** One server stands for the git host, the registry and the model. */
async function setUp() {
  const upstream = await someUpstream(() => ({ body: { choices: [] } }));
  const registries = { images: [{ host: "registry.example", url: upstream.url }], packages: [], pullHost: "nodes" };
  const previews = { domain: "previews.example", scheme: "https", public: false } as const;
  const grant = { repository: `${upstream.url}/acme/store`, ownCommits: true };
  const api = await someRunApi({ registries, previews, model: someModel({ baseUrl: upstream.url }) }, grant);
  const setStatus = (status: Partial<RunStatus>) => api.runs.set(someRun({}, status));
  const tokenOf = (role: Role, id: AttemptId = api.id) => api.signer.runApiToken({ ...id, role, run: "team/store" });

  // From the app's own table, middleware included, so that a new route is covered. The report ends an attempt, so it is last.
  const table = api.app.routes.flatMap(({ method, path }) =>
    (method === "ALL" ? ["GET", "POST", "PUT", "DELETE"] : [method]).map((each) => `${each} ${path}`),
  );
  const calls = [...new Set(table)].sort(
    (a, b) => Number(a.endsWith(routes.report)) - Number(b.endsWith(routes.report)),
  );

  async function callAll(token: string, { parameter = "head", query = "", only = calls } = {}) {
    const replies = [];
    for (const call of only) {
      const [method = "", pattern = ""] = call.split(" ");
      const path = pattern.replace(/:\w+(\{.*?\})?|\*/g, parameter);
      const body = method === "GET" ? undefined : bodyFor(path);
      const reply = await api.app.request(path + query, {
        method,
        body,
        headers: { authorization: `Bearer ${token}` },
      });
      replies.push({ call, status: reply.status, text: await reply.text() });
    }
    return replies;
  }
  /** The calls that the token's check lets through, whatever becomes of them then. */
  const openedBy = async (token: string, only = calls) =>
    (await callAll(token, { only }))
      .filter(({ status, text }) => status !== 401 && !/Only the \w+ may/.test(text))
      .map(({ call }) => call);

  const pinned = { [`registry.example/acme/app@${digest}`]: [digest] };
  await api.files.images.write(pinned);
  const pullPath = imageForPod(api, api.id, pinned, Object.keys(pinned)[0])
    .replace("nodes/", "/v2/")
    .replace("@", "/manifests/");
  const pulls = async (path = pullPath) => (await createPullRelay(api).request(path, { method: "HEAD" })).ok;
  return { ...api, upstream, calls, setStatus, tokenOf, callAll, openedBy, pullPath, pulls };
}
type Api = Awaited<ReturnType<typeof setUp>>;

async function storedFor({ store }: Api, { uid, attempt }: AttemptId) {
  const stored: Record<string, string> = {};
  for await (const { key } of store.blobs.list(`runs/${uid}/${attempt}`))
    stored[key] = await text(await store.blobs.open(key));
  return stored;
}

test("the route table has every route of the contract", async () => {
  const { calls } = await setUp();
  for (const path of Object.values(routes)) expect(calls.join("\n")).toContain(` ${path}`);
});

test("each route is for one role alone", async () => {
  const { calls, openedBy, tokenOf } = await setUp();
  const gateway = await openedBy(await tokenOf("gateway"));
  expect(gateway).toEqual([`GET ${routes.download}`]);
  expect(await openedBy(await tokenOf("runner"))).toEqual(calls.filter((call) => !gateway.includes(call)));
});

test("no route opens to a token that is missing, altered, signed elsewhere or meant for something else", async () => {
  const { signer, id, openedBy, tokenOf } = await setUp();
  const claims = { ...id, role: "runner", run: "team/store" } as const;
  const [header, payload] = (await tokenOf("runner")).split(".");
  const resigned = async (role: Role, other: AttemptId) =>
    [header, payload, (await tokenOf(role, other)).split(".")[2]].join(".");
  for (const token of [
    "",
    await resigned("gateway", id),
    await resigned("runner", { uid: randomUUID(), attempt: 1 }),
    await resigned("runner", { uid, attempt: 2 }),
    await new Signer(randomBytes(32)).runApiToken(claims),
    new UnsecuredJWT(claims).encode(),
    signer.gatewayControlToken(id),
    signer.previewToken(id),
    signer.signature("access", id),
  ]) {
    expect(await openedBy(token), token).toEqual([]);
  }
});

test.for([
  ["run", { uid: "1c1f7d2f-8b65-4d1b-8e1f-4a2e3b7c9d66", attempt: 1 }],
  ["attempt", { uid, attempt: 2 }],
] as const)("a token reads and changes nothing of another %s, whatever it names", async ([, other]) => {
  const api = await setUp();
  const marker = "private-to-the-other";
  const files = api.store.attempt(other);
  await files.create();
  await files.grant.write({
    ...(await api.files.grant.read()),
    repository: `${api.upstream.url}/acme/${marker}`,
    description: marker,
  });
  await files.side("head").write({ name: "head", instance: "aaa", request: someSideRequest() });
  await files.addresses.write({ aaa: { web: marker } });
  const before = await storedFor(api, other);

  const only = api.calls.filter((call) => !call.endsWith(routes.report));
  const query = `?uid=${other.uid}&attempt=${other.attempt}&run=team/other&service=git-upload-pack`;
  const climbing = (start: string) => encodeURIComponent(`${start}/${other.uid}/${other.attempt}/grant.json`);
  const replies = [];
  for (const parameter of ["head", other.uid, climbing("../.."), climbing("../../..")]) {
    for (const role of roles) replies.push(await api.callAll(await api.tokenOf(role), { parameter, query, only }));
  }
  replies.push(await api.callAll(await api.tokenOf("runner"), { query }));
  expect(JSON.stringify([replies, api.upstream.calls])).not.toContain(marker);
  expect(await storedFor(api, other)).toEqual(before);

  // Its own token does both, though the first attempt has reported.
  expect(JSON.stringify(await api.callAll(await api.tokenOf("runner", other), { query }))).toContain(marker);
  expect(JSON.stringify(api.upstream.calls)).toContain(marker);
  expect(await storedFor(api, other)).not.toEqual(before);
});

describe("once its attempt has ended", () => {
  // Each is one step of an ending, alone: the operator may be killed before the next.
  const endings: Record<string, (api: Api) => unknown> = {
    "the runner has reported": ({ runner }) => runner("PUT", routes.report, failedReport()),
    "it has timed out, and the operator's report is stored": ({ files }) => files.report.write(failedReport()),
    "status has a verdict": ({ setStatus }) => setStatus({ attempt: 1, verdict: "Error", reason: "TimedOut" }),
    "the grant is withdrawn": ({ files }) => files.grant.remove(),
    "status says that it is superseded": ({ setStatus }) => setStatus({ attempt: 2 }),
    "status says that it is void": ({ setStatus }) => setStatus({ attempt: 2, restarts: 1 }),
    "the next attempt has cleared it away": ({ store }) => store.removeEarlierAttempts({ uid, attempt: 2 }),
    "the run is deleted without its finalizer": ({ runs }) => runs.delete("team/store"),
    "a namesake has taken the run's place": ({ runs }) =>
      runs.set({ ...someRun({}, { attempt: 1 }), metadata: { ...someRun().metadata, uid: randomUUID() } }),
    "the deleted run's files are removed": ({ store }) => store.removeRun(uid),
  };

  test.for(Object.entries(endings))("no route and no image opens when %s", async ([, end]) => {
    const api = await setUp();
    api.setStatus({ attempt: 1 });
    api.runs.isSynced = true;
    expect([(await api.runner("GET", routes.plan)).status, await api.pulls()]).toEqual([200, true]);
    await end(api);
    for (const role of roles) expect(await api.openedBy(await api.tokenOf(role))).toEqual([]);
    expect(await api.pulls()).toBe(false);
  });

  test("an index that lags does not end the next attempt", async () => {
    const { setStatus, store, files, as } = await setUp();
    setStatus({ attempt: 1, verdict: "Passed" });
    const next = store.attempt({ uid, attempt: 2 });
    await next.create();
    await next.grant.write(await files.grant.read());
    expect((await as("runner", { uid, attempt: 2 })("GET", routes.plan)).status).toBe(200);
  });

  /** Resolves once the route waits for the end of the body. */
  async function heldCall({ app, tokenOf }: Api, method: string, path: string) {
    let [onWait, finish] = [() => {}, () => {}];
    const waits = new Promise<void>((resolve) => (onWait = resolve));
    const content = Buffer.from(bodyFor(path));
    const body = new ReadableStream({
      start(stream) {
        stream.enqueue(content);
        finish = () => stream.close();
      },
      pull: () => onWait(),
    });
    const headers = { authorization: `Bearer ${await tokenOf("runner")}`, "content-length": String(content.length) };
    const reply = app.request(path, { method, body, headers, duplex: "half" } as RequestInit);
    await waits;
    return { reply, finish };
  }

  test.for([
    `PUT ${routes.report}`,
    `PUT ${routes.progress}`,
    `PUT ${routes.sides}/head`,
    `PUT ${routes.evidence}/late.txt`,
    `PUT ${routes.cache}/${"a".repeat(64)}`,
    `POST ${routes.log}`,
    `POST ${routes.git}/git-upload-pack`,
    `POST ${routes.model}/chat/completions`,
  ])("%s does nothing, though it began before and held its body back", async (call) => {
    const [method = "", path = ""] = call.split(" ");
    const api = await setUp();
    const held = await heldCall(api, method, path);
    await api.runner("PUT", routes.report, failedReport([]));
    const before = await storedFor(api, api.id);
    held.finish();
    expect((await held.reply).status).toBe(401);
    const after = await storedFor(api, api.id);
    expect([after, api.upstream.calls]).toEqual([before, []]);
  });
});

test("a link's signature opens only its own purpose, run and attempt", async () => {
  const api = await setUp();
  const [repository, otherRepository] = ["store", "other"].map((name) => `https://git.example/acme/${name}`);
  const previews = await listen(createPreviewServer(api), { host: "127.0.0.1", port: 0 });
  onTestFinished(previews.close);
  await api.runner("PUT", `${routes.evidence}/a.txt`, "evidence");
  const get = (server) => async (url: string) => (await server.request(url)).ok;
  const links = {
    evidence: [evidenceUrl(api, api.id, "a.txt"), get(createEvidenceServer(api))],
    access: [`${signedUrl(api, "access", api.id)}/log`, get(accessServer(api))],
    memory: [memoryUrl(api, "team", repository), get(memoryServer(api))],
    pull: [api.pullPath, api.pulls],
    preview: [previewUrl(api, api.id), (url: string) => givesCookie(previews.port, new URL(url))],
  } as const;

  const signatureIn = (url: string) => /\b[a-f0-9]{32}\b/.exec(url)?.[0] ?? "";
  const memorySubject = new URL(links.memory[0]).pathname.split("/").slice(2, 4).join("/");
  const subjects = [api.id, { uid, attempt: 2 }, { uid: randomUUID(), attempt: 1 }, memorySubject];
  const purposes = Object.keys(links) as (keyof typeof links)[];
  const signatures = [
    ...purposes.flatMap((purpose) => subjects.map((subject) => api.signer.signature(purpose, subject))),
    signatureIn(memoryUrl(api, "team", otherRepository)),
    api.signer.gatewayControlToken(api.id),
    api.signer.previewToken(api.id),
    await api.tokenOf("runner"),
  ];
  for (const [purpose, [url, opens]] of Object.entries(links)) {
    const opening = [];
    for (const signature of signatures)
      if (await opens(url.replace(signatureIn(url), signature))) opening.push(signature);
    expect(opening, purpose).toEqual([signatureIn(url)]);
  }
});

/** A preview trades its key for a cookie. */
const givesCookie = (port: number, { host, search }: URL) =>
  new Promise<boolean>((resolve, reject) =>
    request({ host: "127.0.0.1", port, path: `/${search}`, headers: { host } }, (reply) =>
      resolve(reply.resume().statusCode === 303),
    )
      .on("error", reject)
      .end(),
  );
