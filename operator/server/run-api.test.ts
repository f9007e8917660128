import { once } from "node:events";
import { readdir } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { afterAll, beforeAll, beforeEach, describe, expect, test, vi } from "vitest";
import { defaultMaxSides, planSchema, relayedHeader } from "../../crds/run-api.ts";
import { failedReport, someSideRequest, uid } from "../test-support.ts";
import { createEvidenceServer } from "./evidence.ts";
import { evidenceUrl } from "./links.ts";
import { someRunApi } from "./test-support.ts";

const id = { uid, attempt: 1 };
const mebibyte = 2 ** 20;

/** Stands for a package mirror and for a git host. It tells what it was sent. */
const upstream = createServer(({ url, headers }, response) =>
  response.end(url === "/large" ? Buffer.alloc(mebibyte) : JSON.stringify({ url, headers })),
);
let upstreamPort: number;
beforeAll(async () => {
  await once(upstream.listen(0, "127.0.0.1"), "listening");
  upstreamPort = (upstream.address() as AddressInfo).port;
});
afterAll(() => upstream.close().closeAllConnections());

function setUp() {
  const limits = { maxEvidenceSize: "1Mi", maxDownloadSize: "1Mi" };
  const policy = { ...limits, images: ["node:*"], downloadHosts: [`127.0.0.1:${upstreamPort}`] };
  return someRunApi({ policy }, { repository: `http://127.0.0.1:${upstreamPort}/acme/store` });
}

let api: Awaited<ReturnType<typeof setUp>>;
beforeEach(async () => {
  api = await setUp();
});

const statusOf = async (reply: Response | Promise<Response>) => (await reply).status;

describe("sides", () => {
  test("a request is stored once, and is ready when the reconciler has the addresses", async () => {
    const put = async () => (await api.runner("PUT", "/v1/sides/head", someSideRequest())).json();
    expect(await put()).toEqual({ state: "pending" });
    const [side] = await api.files.sides();
    await api.files.addresses.write({ [side?.instance ?? ""]: { web: "10.0.0.3" } });
    expect(await put()).toEqual({ state: "ready", addresses: { web: "10.0.0.3" } });
    expect(api.changed).toEqual(["team/store"]);

    await api.runner("DELETE", "/v1/sides/head");
    await put();
    expect(await (await api.runner("GET", "/v1/sides/head")).json()).toEqual({ state: "pending" });
  });

  test("a call that waits for a side holds up no other, and is answered when the side is ready or has failed", async () => {
    const waitFor = async (name: string) => {
      await api.runner("PUT", `/v1/sides/${name}`, someSideRequest());
      const { instance = "" } = (await api.files.side(name).read()) ?? {};
      return { instance, reply: api.runner("GET", `/v1/sides/${name}?wait=true`) };
    };
    const [head, fix] = [await waitFor("head"), await waitFor("fix")];
    await api.runner("PUT", "/v1/progress", { message: "Starting" });
    await api.files.addresses.write({ [head.instance]: { web: "10.0.0.3" } });
    expect(await (await head.reply).json()).toEqual({ state: "ready", addresses: { web: "10.0.0.3" } });
    await api.files.sideFailures.write({ [fix.instance]: "It was evicted." });
    expect(await (await fix.reply).json()).toEqual({ state: "failed", message: "It was evicted." });
  });

  test("a wait ends at a write, and otherwise with nothing at its limit", async () => {
    const { files } = api;
    expect(await files.waitFor(() => files.removedAt.read(), 20)).toBeUndefined();
    const writeAfterLooking = async () => (await files.removedAt.read()) ?? void (await files.removedAt.write(7));
    expect(await files.waitFor(writeAfterLooking, 3_600_000)).toBe(7);
  });

  test("a refusal by policy carries its reason", async () => {
    const reply = await api.runner("PUT", "/v1/sides/head", someSideRequest({ image: "other:1" }));
    expect([reply.status, await reply.json()]).toMatchObject([403, { reason: "ImageNotAllowed" }]);
    expect(await api.files.sides()).toEqual([]);
  });

  test.for<[string, string, string | object]>([
    ["a pod spec", "head", { ...someSideRequest(), hostNetwork: true }],
    ["two services of one name", "head", someSideRequest({}, {})],
    ["a name that is a path", "..%2Fgrant.json", someSideRequest()],
    ["a body that is not JSON", "head", "{"],
  ])("%s is refused", async ([, name, body]) => {
    expect(await statusOf(api.runner("PUT", `/v1/sides/${name}`, body))).toBe(400);
  });

  test("parallel requests cannot pass the limit on sides", async () => {
    await Promise.all([..."abcdefghijkl"].map((name) => api.runner("PUT", `/v1/sides/${name}`, someSideRequest())));
    expect(await api.files.sides()).toHaveLength(defaultMaxSides);
  });

  test("a side past the limit is refused until another is removed or has failed", async () => {
    const put = (name: string) => api.runner("PUT", `/v1/sides/${name}`, someSideRequest());
    for (const name of ["head", "base", "agent-1", "agent-2"]) await put(name);
    const refused = await put("fix");
    const why = { reason: "ResourcesNotAllowed", message: expect.stringContaining("policy.maxSides allows 4") };
    expect([refused.status, await refused.json()]).toEqual([403, why]);

    await api.runner("DELETE", "/v1/sides/agent-1");
    expect(await statusOf(put("fix"))).toBe(200);
    const { instance = "" } = (await api.files.side("agent-2").read()) ?? {};
    await api.files.sideFailures.write({ [instance]: "It was evicted." });
    expect(await (await put("agent-2")).json()).toEqual({ state: "failed", message: "It was evicted." });
    expect(await statusOf(put("agent-3"))).toBe(200);
  });

  test("a dispensable side that the quota has no room for is refused at once", async () => {
    const { runner } = await someRunApi({ policy: { maxRunResources: { cpu: "96", memory: "5Gi" } } });
    const put = (name: string, memory = "1Gi") =>
      runner("PUT", `/v1/sides/${name}`, someSideRequest({ resources: { memory } }));
    for (const name of ["head", "base"]) await put(name);
    expect(await (await put("agent-1")).json()).toEqual({
      reason: "ResourcesNotAllowed",
      message: "Side agent-1 needs memory 1024Mi, and the Helm value policy.maxRunResources leaves 768Mi.",
    });
    expect(await statusOf(put("agent-1", "768Mi"))).toBe(200);
  });
});

test("evidence is counted against its limit without a listing for each file", async () => {
  const list = vi.spyOn(api.store.blobs, "list");
  const put = (name: string) => statusOf(api.runner("PUT", `/v1/evidence/${name}.log`, "x".repeat(mebibyte / 4)));
  const statuses = [];
  for (const name of "abcdae") statuses.push(await put(name));
  expect(statuses).toEqual([204, 204, 204, 204, 204, 413]);
  expect(list).toHaveBeenCalledOnce();
});

test("the plan has the description, the limit on sides and the time left, and no model unless one is named", async () => {
  const grant = { description: "Keep the cart", deadline: Date.now() + 3_600_000 };
  const { runner, openRun } = await someRunApi({ policy: { maxSides: 3 } }, grant);
  const plan = planSchema.parse(await (await runner("GET", "/v1/plan")).json());
  expect(plan).toMatchObject({ description: "Keep the cart", maxSides: 3 });
  expect(plan.msLeft).toSatisfy((ms: number) => ms > 0 && ms <= 3_600_000);
  expect([plan.model, plan.telemetryServices]).toEqual([undefined, undefined]);
  const late = await openRun("late", { deadline: 1 });
  expect(await (await late.runner("GET", "/v1/plan")).json()).toMatchObject({ msLeft: 0 });
});

test("a report is refused when its verdict contradicts its reason, or when it is too large", async () => {
  expect(await statusOf(api.runner("PUT", "/v1/report", { ...failedReport(), verdict: "Passed" }))).toBe(400);
  expect(
    await statusOf(api.runner("PUT", "/v1/report", { ...failedReport(), summary: "x".repeat(9 * mebibyte) })),
  ).toBe(413);
  expect(await api.files.submission.exists()).toBe(false);
});

test("git is relayed for fetching only, from the run's repository, without the runner's token", async () => {
  const sent = await (await api.runner("POST", "/v1/git/git-upload-pack", "0000")).json();
  expect(sent).toMatchObject({ url: "/acme/store/git-upload-pack", headers: { "git-protocol": "version=2" } });
  expect(sent.headers.authorization).toBeUndefined();
  expect(await statusOf(api.runner("GET", "/v1/git/info/refs?service=git-receive-pack"))).toBe(403);
  expect(await statusOf(api.runner("POST", "/v1/git/git-receive-pack", "0000"))).toBe(403);
});

describe("downloads", () => {
  const download = (host: string, path: string) =>
    api.gateway("GET", `/v1/download?url=http://${host}:${upstreamPort}${path}`);

  test("a private address is reached only under the name that the administrator listed", async () => {
    const reply = await download("127.0.0.1", "/package");
    expect(reply.headers.has(relayedHeader)).toBe(true);
    expect((await reply.json()).headers.authorization).toBeUndefined();
    const refused = await download("localhost", "/package");
    expect([refused.status, refused.headers.has(relayedHeader)]).toEqual([403, false]);
  });

  test("they stop once the attempt's bytes are spent", async () => {
    await (await download("127.0.0.1", "/large")).arrayBuffer();
    await expect((await download("127.0.0.1", "/large")).arrayBuffer()).rejects.toThrow("limit");
    expect(await statusOf(download("127.0.0.1", "/package"))).toBe(403);
  });
});

describe("evidence", () => {
  const read = (url: string) => createEvidenceServer(api).request(url);

  test("it is served only at its signed link, and never as a page", async () => {
    await api.runner("PUT", "/v1/evidence/findings/page.html", "<script>alert(1)</script>");
    const link = evidenceUrl(api, id, "findings/page.html");
    const reply = await read(link);
    expect(await reply.text()).toContain("alert");
    expect(Object.fromEntries(reply.headers)).toMatchObject({
      "content-type": "text/plain; charset=utf-8",
      "content-security-policy": "sandbox; default-src 'none'",
      "x-content-type-options": "nosniff",
    });
    expect(await statusOf(read(link.replace(api.signer.signature("evidence", id), "0".repeat(32))))).toBe(404);
    expect(await statusOf(read(evidenceUrl(api, id, "..%2Fgrant.json")))).toBe(404);
  });

  test("what retention has removed is gone with a reason, and the report stays", async () => {
    await api.runner("PUT", "/v1/evidence/findings/log.txt", "text");
    await api.files.report.write(failedReport());
    expect(await statusOf(read(evidenceUrl(api, id, "findings/other.txt")))).toBe(404);
    await api.files.expire();
    const reply = await read(evidenceUrl(api, id, "findings/log.txt"));
    expect([reply.status, await reply.text()]).toEqual([410, expect.stringContaining("retention")]);
    for (const path of ["report.json", "index.html"])
      expect(await statusOf(read(evidenceUrl(api, id, path)))).toBe(200);
  });

  test("the page is made from the report, and an upload cannot stand in for it", async () => {
    await api.runner("PUT", "/v1/evidence/index.html", "<script>alert(1)</script>");
    await api.files.report.write(failedReport());
    const reply = await read(evidenceUrl(api, id, "index.html"));
    expect(reply.headers.get("content-security-policy")).toMatch(
      /^sandbox allow-same-origin allow-downloads; default-src 'none'/,
    );
    const page = await reply.text();
    expect(page).toContain("Failed");
    expect(page).not.toContain("alert");
  });

  test("an upload cannot stand in for the report", async () => {
    await api.runner("PUT", "/v1/evidence/report.json", { verdict: "Passed" });
    await api.files.report.write(failedReport());
    expect(await (await read(evidenceUrl(api, id, "report.json"))).json()).toMatchObject({ verdict: "Failed" });
  });

  test.for(["..%2Fgrant.json", "a%2F..%2F..%2Fb", "%2Fetc%2Fpasswd", ".hidden"])(
    "the path %s is refused",
    async (path) => {
      expect(await statusOf(api.runner("PUT", `/v1/evidence/${path}`, "x"))).toBe(400);
    },
  );

  test("the cap is for all files together, and a refused upload leaves nothing", async () => {
    const upload = (name: string) => statusOf(api.runner("PUT", `/v1/evidence/${name}`, "x".repeat(0.6 * mebibyte)));
    expect((await Promise.all([upload("a"), upload("b")])).sort()).toEqual([204, 413]);
    expect(await readdir(join(api.dir, "runs", uid, "1", "evidence"))).toHaveLength(1);
  });
});
