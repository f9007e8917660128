import { randomBytes, randomUUID } from "node:crypto";
import { mkdir, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { Agent, getGlobalDispatcher, setGlobalDispatcher } from "undici";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { Redactor } from "../../lib/redact.ts";
import { listen } from "../../lib/sockets.ts";
import { RunIndex } from "../../operator/kube/run-index.ts";
import { createRunApi } from "../../operator/server/run-api.ts";
import { someRunApi } from "../../operator/server/test-support.ts";
import { StoreFull, StoreUnavailable } from "../../operator/store/errors.ts";
import { openStore } from "../../operator/store/open-store.ts";
import { Retention } from "../../operator/store/retention.ts";
import { BucketBlobs } from "../../operator/store/s3/bucket-blobs.ts";
import { S3Client } from "../../operator/store/s3/client.ts";
import { Store } from "../../operator/store/store.ts";
import { failedReport, someRun, someSettings, someWatchRecord, uid } from "../../operator/test-support.ts";
import { waitUntil } from "../cluster/harness/wait.ts";
import { recordedLog } from "../support/github-setup.ts";
import { temporaryFolder } from "../support/project.ts";
import { startSeaweedFs } from "../support/seaweedfs.ts";
import { describeStoreContract, id, keysIn, streamOf } from "../support/store/contract.ts";
import { expectVerdictWithoutScreenshot, failARun, screenshot } from "../support/store/whole-run.ts";

let weed;
beforeAll(async () => {
  weed = await startSeaweedFs();
});
afterAll(() => weed?.close());

const s3Of = (changes = {}) => ({
  ...{ endpoint: weed.endpoint, bucket: weed.bucket, region: "us-east-1", pathStyle: true },
  ...{ prefix: `tests/${randomUUID()}`, secret: "bucket-keys", ...changes },
});

const storeOn = (s3 = s3Of(), silenceMs?: number) =>
  new Store(new BucketBlobs(new S3Client(s3, async () => weed, silenceMs), s3.prefix));

/** As the operator opens it, with the Secret's keys in files. */
async function mounted() {
  const [dataDir, loginsDir, s3] = [await temporaryFolder(), await temporaryFolder(), s3Of()];
  await mkdir(join(loginsDir, s3.secret));
  const setKey = (name, value) => writeFile(join(loginsDir, s3.secret, name), `${value}\n`);
  await Promise.all([setKey("access-key-id", weed.accessKeyId), setKey("secret-access-key", weed.secretAccessKey)]);
  const settings = someSettings({ operator: { ...someSettings().operator, dataDir, loginsDir }, storage: { s3 } });
  const deps = { redactor: new Redactor(), ...recordedLog() };
  return { ...deps, dataDir, settings, setKey, open: () => openStore(settings, deps) };
}

/** Until the test ends, the global dispatcher is one that records, and that asks `mayPass`. */
function tapRequests(mayPass = (_call: string) => true) {
  const [calls, before] = [[], getGlobalDispatcher()];
  const tap = (dispatch) => (options, handler) => {
    const call = `${options.method} ${options.path}`;
    calls.push(call);
    if (!mayPass(call)) throw new Error("The line is cut.");
    return dispatch(options, handler);
  };
  setGlobalDispatcher(new Agent().compose(tap));
  onTestFinished(() => setGlobalDispatcher(before));
  return calls;
}

describeStoreContract(async () => {
  const s3 = s3Of();
  return () => storeOn(s3);
});

test("a run on a bucket gets its verdict and keeps its evidence", async () => {
  const { open } = await mounted();
  const { id, status, report } = await failARun(await open());
  expect([status.verdict, report.notes]).toEqual(["Failed", []]);
  expect(await (await open()).attempt(id).evidence.paths()).toEqual([screenshot]);
});

test("the keys are checked, kept out of logs, and read anew when the Secret changes", async () => {
  const { open, setKey, redactor } = await mounted();
  const store = await open();
  expect(redactor.redact(`${weed.accessKeyId} ${weed.secretAccessKey}`)).toBe("[redacted] [redacted]");
  await setKey("secret-access-key", "not the right key");
  await expect(store.blobs.read("a")).rejects.toThrow("403 SignatureDoesNotMatch");
  await setKey("secret-access-key", "");
  await expect(store.blobs.read("a")).rejects.toThrow(
    "The Secret bucket-keys of storage.s3.secret needs the key secret-access-key.",
  );
  await setKey("secret-access-key", weed.secretAccessKey);
  expect(await store.blobs.read("a")).toBeUndefined();
});

test("one prefix sees nothing of another that starts like it", async () => {
  const prefix = `tests/${randomUUID()}`;
  await storeOn(s3Of({ prefix: `${prefix}-2` })).blobs.put("a", "x");
  await storeOn(s3Of({ prefix: `${prefix}/` })).blobs.put("b", "x");
  expect(await keysIn(storeOn(s3Of({ prefix })))).toEqual(["b"]);
});

test("what was read or written is not asked for again, and what is absent is not deleted", async () => {
  const store = storeOn();
  const files = store.attempt(id);
  await files.create();
  await files.progress.write({ message: "Starting" });
  const pass = () =>
    Promise.all([
      files.progress.read(),
      files.submission.exists(),
      files.sides(),
      files.grant.remove(),
      store.removeEarlierAttempts(id),
    ]);
  const calls = tapRequests();
  await pass();
  expect(new Set(calls.splice(0).map((call) => call.split(" ")[0]))).toEqual(new Set(["GET"]));
  await files.progress.write({ message: "Building" });
  expect((await pass())[0]).toEqual({ message: "Building" });
  expect(calls).toEqual([expect.stringMatching(/^PUT .*progress.json$/)]);
});

test("a large file is sent as it comes, and its parts are dropped when it breaks off", async () => {
  const calls = tapRequests();
  const sentBefore = [];
  async function* large() {
    for (let part = 0; part < 3; part += 1) {
      sentBefore.push(calls.filter((call) => call.includes("partNumber")).length);
      yield randomBytes(5 * 2 ** 20);
    }
    throw new Error("The sender left.");
  }
  await expect(storeOn().blobs.put("large", large())).rejects.toThrow("The sender left.");
  expect([sentBefore, calls.at(-1)]).toEqual([[0, 1, 2], expect.stringMatching(/^DELETE .*uploadId=/)]);
});

test("retention removes from a bucket what it does from a volume, and then only reads", async () => {
  const { open, settings, log } = await mounted();
  const store = await open();
  await store.attempt(id).create();
  await store.attempt(id).report.write(failedReport());
  await store.attempt(id).evidence.add("a", streamOf("x"), 10);
  const runs = Object.assign(new RunIndex(), { isSynced: true });
  runs.set(someRun({}, { attempt: 1, verdict: "Failed", completionTime: "2020-01-01T00:00:00Z" }));
  const deps = { settings: { ...settings, retention: { maxAge: "1h", maxSize: "auto" } }, runs, log, now: Date.now };
  await new Retention({ ...deps, store }).sweep();
  const calls = tapRequests();
  await new Retention({ ...deps, store: await open() }).sweep();
  expect(calls.filter((call) => !call.startsWith("GET"))).toEqual([]);
  expect(await keysIn(store)).toEqual([`runs/${uid}/1/expired-at.json`, `runs/${uid}/1/report.json`]);
});

test("a volume moves to a bucket once, without its cache, and a copy that is cut short goes on", async () => {
  const { open, dataDir } = await mounted();
  const volume = new Store(dataDir);
  const files = volume.attempt(id);
  const key = Buffer.from(await volume.signingKey());
  await files.create();
  await files.evidence.add("a/b.png", streamOf("picture"), 10);
  await files.log.add([{ from: "run", text: "x".repeat(100_000) }]);
  await volume.watched.write("pull", someWatchRecord());
  for (const name of ["memory/a.json", "threads/a.json", "audit/a.jsonl", "cache/a"])
    await volume.blobs.put(name, "{}");
  const before = await keysIn(volume);

  let isCut = true;
  tapRequests((call) => !(isCut && call.startsWith("PUT") && call.includes("b.png")));
  await expect(open()).rejects.toThrow(StoreUnavailable);
  isCut = false;
  const bucket = await open();
  expect(await keysIn(bucket)).toEqual(before.filter((name) => name !== "cache/a"));
  expect([Buffer.from(await bucket.signingKey()), await keysIn(volume)]).toEqual([key, before]);
  expect(await text(await bucket.attempt(id).evidence.open("a/b.png"))).toBe("picture");
  for (const { log } of [files, bucket.attempt(id)]) await log.add([{ from: "run", text: "more" }]);
  expect(String(await bucket.attempt(id).log.readFrom(0))).toBe(String(await files.log.readFrom(0)));

  await bucket.removeRun(uid);
  expect(await keysIn(await open(), "runs")).toEqual([]);
});

describe("another server in the bucket's place", () => {
  async function answering(status: number | undefined, body = "") {
    const requests = [];
    const server = createServer((request, response) => {
      requests.push(request.resume());
      if (status) response.writeHead(status).end(body);
    });
    const { port, close } = await listen(server, { host: "127.0.0.1", port: 0 });
    onTestFinished(close);
    return { requests, blobs: storeOn(s3Of({ endpoint: `http://127.0.0.1:${port}` }), status ? undefined : 200).blobs };
  }
  const error = (code: string) => `<Error><Code>${code}</Code></Error>`;

  test.for([
    { status: 404, body: error("NoSuchBucket"), says: "404 NoSuchBucket", tries: 1 },
    { status: 404, body: "<html>No such route</html>", says: "answered 404", tries: 1 },
    { status: 301, body: error("PermanentRedirect"), says: "301 PermanentRedirect", tries: 1 },
    { status: 503, body: error("SlowDown"), says: "503 SlowDown", tries: 3 },
  ])("an answer of $says is an outage, and never a missing file", async ({ status, body, says, tries }) => {
    const { blobs, requests } = await answering(status, body);
    for (const call of [blobs.read("a"), blobs.sizeOf("a"), blobs.open("a"), blobs.names("a")].map((each) =>
      each.catch(String),
    ))
      expect(await call).toContain(says);
    expect(requests).toHaveLength(4 * tries);
  });

  test("a page is no empty listing, and silence ends", async () => {
    await expect((await answering(200, "<html>Sign in</html>")).blobs.names("runs")).rejects.toThrow(
      "no ListBucketResult",
    );
    await expect((await answering(undefined)).blobs.read("a")).rejects.toThrow(/unavailable.*Timeout/);
  });

  test.for(["QuotaExceeded", "XMinioAdminBucketQuotaExceeded"])("%s means that it is full", async (code) => {
    await expect((await answering(403, error(code))).blobs.put("a", "x")).rejects.toThrow(StoreFull);
  });
});

test("without pathStyle, the bucket is in the host name", async () => {
  const calls = [];
  const before = getGlobalDispatcher();
  onTestFinished(() => setGlobalDispatcher(before));
  // Nothing is sent.
  const record = () => (options) => {
    calls.push(`${options.origin}${options.path}`);
    throw new Error("Recorded");
  };
  setGlobalDispatcher(new Agent().compose(record));
  const store = storeOn(s3Of({ endpoint: "https://s3.example/", pathStyle: false, prefix: "" }));
  await expect(store.blobs.read("a+b")).rejects.toThrow("Recorded");
  expect(calls[0]).toBe("https://trialrun.s3.example/a%2Bb");
});

test("a bucket that is over its quota loses no verdict", async () => {
  const s3 = s3Of();
  const store = storeOn(s3);
  await store.blobs.put("ballast", randomBytes(2 * 2 ** 20));
  onTestFinished(() => weed.setQuota(undefined));
  await waitUntil("the server has counted the bucket's size", async () => /read only/.test(await weed.setQuota(1)));
  const result = await failARun(store);
  expectVerdictWithoutScreenshot(result, "The operator's storage is full.");
  expect(await keysIn(storeOn(s3))).toEqual(["ballast"]);

  await weed.setQuota(undefined);
  await waitUntil("the report is stored", () => storeOn(s3).attempt(result.id).report.exists());
});

test("while the server is away the run API answers 503, and afterwards all is as it was", async () => {
  const [api, s3] = [await someRunApi(), s3Of()];
  const files = storeOn(s3).attempt(id);
  await files.create();
  await files.grant.write(await api.files.grant.read());
  const app = createRunApi({ ...api, store: storeOn(s3) });
  const headers = {
    authorization: `Bearer ${await api.signer.runApiToken({ ...id, role: "runner", run: "team/store" })}`,
  };
  const statusOf = async (path: string) => (await app.request(path, { headers })).status;

  await weed.stop();
  for (const path of ["/v1/plan", "/v1/sides/head", "/v1/upload"]) expect(await statusOf(path)).toBe(503);
  expect(JSON.stringify(api.logged)).toMatch(/The bucket trialrun is unavailable.*ECONNREFUSED/);
  await expect(files.podNames.write(["lost"])).rejects.toThrow(StoreUnavailable);
  await weed.start();
  expect([await statusOf("/v1/plan"), await files.podNames.read()]).toEqual([200, undefined]);
});
