import { createHash, randomBytes } from "node:crypto";
import { PassThrough, Readable } from "node:stream";
import { buffer, text } from "node:stream/consumers";
import { describe, expect, test } from "vitest";
import { TooLarge } from "../../../lib/bytes.ts";
import { withRule } from "../../../operator/memory/lessons.ts";
import { OutsideFolder } from "../../../operator/store/errors.ts";
import type { Store } from "../../../operator/store/store.ts";
import { failedReport, headSha, someSideRequest, someWatchRecord, uid } from "../../../operator/test-support.ts";

const mebibyte = 2 ** 20;
export const id = { uid, attempt: 1 };
export const trees = { headTree: headSha, baseTree: "c".repeat(40) };
export const streamOf = (content: string | Buffer) => Readable.from([Buffer.from(content)]);
const digestOf = (bytes: Buffer) => createHash("sha256").update(bytes).digest("hex");

export async function keysIn(store: Pick<Store, "blobs">, folder = ""): Promise<string[]> {
  const keys = [];
  for await (const { key } of store.blobs.list(folder)) keys.push(key);
  return keys;
}

/** What a volume and a bucket both promise. `newPlace` gives a way to open one that is empty, as often as a test likes. */
export function describeStoreContract(newPlace: () => Promise<() => Store>): void {
  async function withAttempt() {
    const reopen = await newPlace();
    const store = reopen();
    const files = store.attempt(id);
    await files.create();
    return { reopen, store, files };
  }

  describe("blobs", () => {
    test("what is put is read back, also by another process, and what is removed is gone", async () => {
      const reopen = await newPlace();
      const { blobs } = reopen();
      const keys = ["audit/2026-01-01T00:00:00Z.jsonl", "audit/a+b c&d=<e>%41", "audit/語"];
      expect(await blobs.open(keys[0])).toBeUndefined();
      for (const key of keys) await blobs.put(key, key);
      await blobs.put("empty", "");
      for (const key of keys) expect(await text(await reopen().blobs.open(key))).toBe(key);
      expect([await reopen().blobs.sizeOf("empty"), await reopen().blobs.sizeOf("audit/語")]).toEqual([0, 9]);
      expect(await keysIn(reopen(), "audit")).toEqual(keys);

      for (const key of [...keys, "never/there"]) await blobs.remove(key);
      expect(await blobs.read(keys[0])).toBeUndefined();
      expect(await keysIn(reopen())).toEqual(["empty"]);
    });

    test("a listing has all below its folder and nothing beside it, past a thousand keys", async () => {
      const store = (await newPlace())();
      const keys = Array.from({ length: 1003 }, (_, index) => `many/${String(index).padStart(4, "0")}`);
      const waiting = [...keys, "many/z/deep", "many-more/a"].values();
      const putRest = async () => {
        for (const key of waiting) await store.blobs.put(key, "");
      };
      await Promise.all(Array.from({ length: 16 }, putRest));
      expect(await keysIn(store, "many")).toEqual([...keys, "many/z/deep"]);
      expect(await store.blobs.names("many")).toEqual([...keys.map((key) => key.slice(5)), "z"]);
    });

    test("a write that breaks off leaves the old content", async () => {
      const reopen = await newPlace();
      await reopen().blobs.put("file", "old");
      async function* broken() {
        yield randomBytes(6 * mebibyte);
        throw new Error("The sender left.");
      }
      await expect(reopen().blobs.put("file", broken())).rejects.toThrow("The sender left.");
      expect(String(await reopen().blobs.read("file"))).toBe("old");
    });

    test("of writes at once, every reader sees the last", async () => {
      const { reopen, files } = await withAttempt();
      const turns = Array.from({ length: 20 }, (_, index) => [
        files.modelTokens.write(index),
        files.modelTokens.read(),
      ]);
      await Promise.all(turns.flat());
      expect([await files.modelTokens.read(), await reopen().attempt(id).modelTokens.read()]).toEqual([19, 19]);
    });

    test.for(["../out", "a/../../out", "/out", "a//b", "a/", "a/./b", ".reserve", "a\\..\\b", "a\0b"])(
      "the key %j cannot leave its folder",
      async (key) => {
        const store = (await newPlace())();
        const { blobs } = store;
        const calls = [
          () => blobs.put(key, "x"),
          () => blobs.open(key),
          () => blobs.read(key),
          () => blobs.remove(key),
        ];
        for (const call of [...calls, () => blobs.removeFolder(key), () => keysIn(store, key)])
          await expect(call()).rejects.toThrow(OutsideFolder);
      },
    );

    test("the top cannot be removed", async () => {
      await expect((await newPlace())().blobs.removeFolder("")).rejects.toThrow(OutsideFolder);
    });
  });

  describe("an attempt", () => {
    test("is taken over whole by the next process", async () => {
      const { reopen, store, files } = await withAttempt();
      const side = { name: "head", instance: "aaa", request: someSideRequest() };
      expect([await files.sides(), await files.report.exists()]).toEqual([[], false]);
      await files.side("head").write(side);
      await files.report.write(failedReport());
      await store.description(uid).write("Keep the cart");
      expect([await files.sides(), await files.report.exists()]).toEqual([[side], true]);

      const next = reopen().attempt(id);
      await next.evidence.add("shots/cart.png", streamOf("picture"), mebibyte);
      expect([await next.sides(), await next.report.read()]).toEqual([[side], failedReport()]);
      expect(await reopen().description(uid).read()).toBe("Keep the cart");
      await next.side("head").remove();
      expect(await next.sides()).toEqual([]);
    });

    test("keeps its evidence within a size, and gives the start of a file", async () => {
      const { evidence } = (await withAttempt()).files;
      await evidence.add("a/b.txt", streamOf("123456"), 10);
      await evidence.add("a/b.txt", streamOf("abcdefgh"), 10);
      await evidence.add("empty.txt", streamOf(""), 10);
      await expect(evidence.add("c.txt", streamOf("123"), 10)).rejects.toThrow(TooLarge);
      expect(await evidence.paths()).toEqual(["a/b.txt", "empty.txt"]);
      const starts = await Promise.all(["a/b.txt", "empty.txt", "c.txt"].map((path) => evidence.read(path, 3)));
      expect(starts.map((start) => start?.toString())).toEqual(["abc", "", undefined]);
    });

    test.for(["../grant.json", "a/../../grant.json", "/etc/passwd", "a+b"])(
      "refuses the evidence path %s",
      async (path) => {
        const { evidence } = (await withAttempt()).files;
        await expect(evidence.add(path, streamOf("x"), 10)).rejects.toThrow("pattern");
        await expect(evidence.open(path)).rejects.toThrow("pattern");
      },
    );

    test.for([5 * mebibyte, 11 * mebibyte + 7])("gives back an upload of %i bytes", async (size) => {
      const { reopen, store } = await withAttempt();
      const pack = randomBytes(size);
      const upload = store.upload(uid, trees);
      expect(await upload.exists()).toBe(false);
      await upload.write(Readable.from([pack.subarray(0, 1000), pack.subarray(1000)]));
      expect(await upload.exists()).toBe(true);
      expect(digestOf(await buffer(await reopen().upload(uid, trees).open()))).toBe(digestOf(pack));
    });

    test("has a log that is read from any line on, across a restart", async () => {
      const { reopen, files } = await withAttempt();
      const entries = Array.from({ length: 12 }, (_, index) => ({
        from: "head",
        text: `${index} ${"語".repeat(9000)}`,
      }));
      const lines = entries.map((entry) => `${JSON.stringify(entry)}\n`);
      let followed = "";
      for (const entry of entries.slice(0, 7)) {
        await files.log.add([entry]);
        followed += await files.log.readFrom(Buffer.byteLength(followed));
      }
      expect(followed).toBe(lines.slice(0, 7).join(""));

      const { log } = reopen().attempt(id);
      for (const entry of entries.slice(7)) await log.add([entry]);
      for (let line = 0; line <= lines.length; line += 1) {
        const offset = Buffer.byteLength(lines.slice(0, line).join(""));
        expect(String(await log.readFrom(offset))).toBe(lines.slice(line).join(""));
      }
    });

    test("is not brought back by a late write, in this process or the next", async () => {
      const { reopen, store, files } = await withAttempt();
      await files.podNames.write(["runner"]);
      await store.attempt({ uid, attempt: 10 }).create();
      await store.attempt({ uid, attempt: 10 }).podNames.write([]);
      await store.removeEarlierAttempts({ uid, attempt: 10 });
      for (const late of [files, reopen().attempt(id)]) {
        const missing = { code: "ENOENT" };
        await expect(late.podNames.write([])).rejects.toMatchObject(missing);
        await expect(late.log.add([{ from: "run", text: "late" }])).rejects.toMatchObject(missing);
        await expect(late.evidence.add("a", streamOf("late"), 10)).rejects.toMatchObject(missing);
        expect(await late.podNames.read()).toBeUndefined();
      }
      expect(await keysIn(reopen())).toEqual([`runs/${uid}/10/pod-names.json`]);
    });

    test("is not brought back by a write that was under way", async () => {
      const { reopen, store, files } = await withAttempt();
      const [begun, rest] = [new PassThrough(), new PassThrough()];
      async function* slow() {
        begun.end("now");
        yield* rest;
      }
      const adding = files.evidence.add("a", slow(), 10);
      await text(begun);
      await store.removeRun(uid);
      rest.end("late");
      await expect(adding).rejects.toMatchObject({ code: "ENOENT" });
      expect(await keysIn(reopen())).toEqual([]);
    });

    test("keeps its report when it expires, and tells expired evidence from none", async () => {
      const { reopen, store, files } = await withAttempt();
      await files.report.write(failedReport());
      await files.expire();
      expect(await files.evidence.hasExpired()).toBe(false);

      await files.create();
      await files.evidence.add("a", streamOf("x"), 10);
      for (const size of [70_000, 1]) await files.log.add([{ from: "run", text: "x".repeat(size) }]);
      await store.upload(uid, trees).write(streamOf("pack"));
      await Promise.all([files.expire(), store.removeUploads(uid)]);
      expect(await reopen().attempt(id).evidence.hasExpired()).toBe(true);
      expect(await keysIn(reopen())).toEqual(["expired-at.json", "report.json"].map((name) => `runs/${uid}/1/${name}`));
    });
  });

  test("the signing key is made once", async () => {
    const reopen = await newPlace();
    const key = Buffer.from(await reopen().signingKey());
    expect([key.length, Buffer.from(await reopen().signingKey())]).toEqual([32, key]);
  });

  test("records are swept by what they hold and when they were written", async () => {
    const reopen = await newPlace();
    const { watched } = reopen();
    await watched.write("closed", someWatchRecord({ closedAt: 1 }));
    await watched.write("open", someWatchRecord());
    await watched.sweep(({ closedAt }, writtenAt) => closedAt === 1 && Math.abs(Date.now() - writtenAt) < 3_600_000);
    expect([await reopen().watched.read("closed"), await watched.read("open")]).toEqual([undefined, someWatchRecord()]);
  });

  test("updates of memory at once lose nothing", async () => {
    const reopen = await newPlace();
    const { memory } = reopen();
    const repository = "https://git.example/acme/store";
    const teach = (text: string) => (known) => withRule(known, { text, origin: { kind: "comment", label: text } });
    await Promise.all(["a", "b", "c", "d"].map((text) => memory.update(repository, teach(text))));
    expect((await reopen().memory.read(repository)).rules).toHaveLength(4);
  });
}
