import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { pino } from "pino";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { Redactor } from "../../lib/redact.ts";
import type { Blobs } from "../store/blobs.ts";
import { Store } from "../store/store.ts";
import { someSettings } from "../test-support.ts";
import { auditCommand } from "./cli.ts";
import type { AuditEntry } from "./entry.ts";
import { AuditLog, batchMs, maxWaitingBytes } from "./log.ts";
import { lastSegment, nameOf, readSegment, segmentAfter, segmentsFolder, writeSegment } from "./segments.ts";
import { recordSettings } from "./settings.ts";
import { verify } from "./verify.ts";

const dayMs = 24 * 3_600_000;

let dir: string;
let blobs: Blobs;
let now: number;
let logged: Record<string, unknown>[];
let redactor: Redactor;

beforeEach(async () => {
  dir = await mkdtemp(join(tmpdir(), "trialrun-audit-"));
  [blobs, now, logged, redactor] = [new Store(dir).blobs, Date.parse("2026-01-01T12:00:00Z"), [], new Redactor()];
});
afterEach(async () => {
  vi.useRealTimers();
  await rm(dir, { recursive: true });
});

/** Each call is like a restart of the operator. */
function start() {
  const log = pino({ level: "error" }, { write: (line) => logged.push(JSON.parse(line)) });
  return new AuditLog({ blobs, redactor, log, now: () => now });
}

const by = (name: string, details = {}): AuditEntry => ({ action: "viewed", actor: { via: "sign-on", name }, details });

async function all<T>(items: AsyncIterable<T>): Promise<T[]> {
  const found: T[] = [];
  for await (const item of items) found.push(item);
  return found;
}
const namesSince = async (time = 0) => (await all(start().read(new Date(time)))).map(({ actor }) => actor.name);
const keys = async () => (await all(blobs.list(segmentsFolder))).map(({ key }) => key);
const contentOf = async (key: string) => text(await blobs.open(key));

async function addSegments(...names: string[]) {
  for (const name of names) {
    const audit = start();
    audit.record(by(name));
    await audit.close();
    now += 1000;
  }
}

test("entries are logged at once, stored together shortly after, and nothing is written while idle", async () => {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  const audit = start();
  for (const name of ["ada", "grace"]) audit.record(by(name));
  expect(logged).toMatchObject(["ada", "grace"].map((name) => ({ msg: "Audit", audit: by(name) })));
  expect(await keys()).toEqual([]);
  vi.advanceTimersByTime(batchMs);
  await vi.waitFor(() => expect(logged.at(-1)).toMatchObject({ segment: 1 }), { timeout: 60_000 });
  expect([await namesSince(), (await keys()).length, vi.getTimerCount()]).toEqual([["ada", "grace"], 1, 0]);

  const put = vi.spyOn(blobs, "put");
  await Promise.all([audit.close(), start().close()]);
  expect(put).not.toHaveBeenCalled();
});

test("the chain goes on after a restart, across days, and with a clock that is set back", async () => {
  await addSegments("ada");
  now += 3 * dayMs;
  await addSegments("grace");
  now -= 2 * dayMs;
  await addSegments("linus");
  expect(await namesSince()).toEqual(["ada", "grace", "linus"]);
  expect(await verify(blobs)).toMatchObject({
    entries: 3,
    last: { number: 3, hash: logged.at(-1).hash },
    problems: [],
  });
});

test("text is redacted, cut and kept to its line, in the store and in the log", async () => {
  redactor.add("the-secret-token");
  const audit = start();
  audit.record(by('ada"}\n{"action":"approved\u001b[2J', { text: `${"x".repeat(490)}the-secret-token`.repeat(9) }));
  const entries = await all(audit.read(new Date(0)));
  expect(entries).toMatchObject([{ action: "viewed", actor: { name: 'ada"} {"action":"approved' } }]);
  expect(entries[0].details.text).toHaveLength(500);
  expect(JSON.stringify([entries, logged])).not.toContain("the-");
});

test("after a year, a start and a reading of the last day open only the last segments", async () => {
  const audit = start();
  for (let day = 0; day < 365; day += 1, now += dayMs) {
    audit.record(by(`day-${day}`));
    await audit.flush();
  }
  const [open, list] = [vi.spyOn(blobs, "open"), vi.spyOn(blobs, "list")];
  await addSegments("today");
  expect(await namesSince(now - dayMs - 1000)).toEqual(["day-364", "today"]);
  expect([open.mock.calls.length, list.mock.calls.length]).toEqual([3, 5]);
  expect(list).not.toHaveBeenCalledWith(segmentsFolder);
});

describe("while the store fails", () => {
  test("entries wait, and a write that failed after it had happened is not stored twice", async () => {
    await addSegments("first");
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
    const audit = start();
    const put = blobs.put.bind(blobs);
    vi.spyOn(blobs, "list").mockImplementationOnce(() => {
      throw new Error("The store is away");
    });
    vi.spyOn(blobs, "put").mockImplementationOnce(async (key, content) => {
      await put(key, content);
      throw new Error("The reply was lost");
    });
    for (const name of ["ada", "grace"]) {
      audit.record(by(name));
      expect(await audit.flush()).toBe(false);
      now += 1000;
    }
    vi.advanceTimersByTime(batchMs);
    await vi.waitFor(() => expect(logged.at(-1)).toMatchObject({ segment: 2 }), { timeout: 60_000 });
    expect([await namesSince(), (await verify(blobs)).problems]).toEqual([["first", "ada", "grace"], []]);
  });

  test("the buffer is bounded, and the stored log says how many entries it lacks", async () => {
    const audit = start();
    const put = vi.spyOn(blobs, "put").mockRejectedValue(new Error("The disk is full"));
    const large = Object.fromEntries(Array.from({ length: 20 }, (_, index) => [index, "x".repeat(500)]));
    for (let count = 1; count <= 1000; count += 1) {
      audit.record(by("ada", large));
      if (count % 300 === 0) await audit.flush();
    }
    put.mockRestore();
    const entries = await all(audit.read(new Date(0)));
    const notice = entries.pop();
    expect(notice.details).toEqual({ what: "audit-log", dropped: 1000 - entries.length });
    expect(JSON.stringify(entries).length / maxWaitingBytes).toBeCloseTo(1, 1);
    expect(logged.filter(({ msg }) => msg === "Audit")).toHaveLength(1001);

    audit.record(by("grace", large));
    await audit.close();
    expect((await namesSince()).at(-1)).toBe("grace");
  });
});

describe("verifying", () => {
  let stored: string[];
  beforeEach(async () => {
    await addSegments("ada", "grace", "linus");
    stored = await keys();
  });

  async function run(...args: string[]) {
    const lines: string[] = [];
    return [await auditCommand(args, blobs, (line) => lines.push(line)), lines.join("\n")];
  }
  const edit = async (key: string, change: (content: string) => string) => blobs.put(key, change(await contentOf(key)));
  const segment = (index: number) => readSegment(blobs, nameOf(stored[index]));

  test.for<[string, () => Promise<unknown>, string]>([
    ["an edit", () => edit(stored[1], (content) => content.replace("grace", "mallory")), "was changed"],
    ["an edit of the last segment", () => edit(stored[2], (content) => `${content}{}\n`), "was changed"],
    ["an emptied segment", () => edit(stored[1], () => ""), "was changed"],
    ["a removal", () => blobs.remove(stored[1]), "Segment 2 is missing"],
    [
      "a removal of the start",
      () => Promise.all(stored.slice(0, 2).map((key) => blobs.remove(key))),
      "1 to 2 are missing",
    ],
    ["a hidden day", () => blobs.remove("audit/days/2026-01-01"), "readers pass over that day"],
    ["a stray file", () => blobs.put(`${segmentsFolder}/notes.txt`, ""), "is no segment"],
    [
      "a reordering",
      async () => {
        const [first, second] = await Promise.all(stored.map(contentOf));
        await Promise.all([blobs.put(stored[0], second), blobs.put(stored[1], first)]);
      },
      "was changed or moved",
    ],
    [
      "an edit with a new hash",
      async () => writeSegment(blobs, segmentAfter(await segment(0), "{}\n", (await segment(1)).sealedAt), undefined),
      "does not follow",
    ],
    [
      "a second writer",
      async () => writeSegment(blobs, segmentAfter(await segment(1), "{}\n", now), undefined),
      "repeats a number",
    ],
  ])("%s shows, also after the log has gone on", async ([, tamper, problem]) => {
    expect(await run("verify")).toEqual([0, expect.stringMatching(/^The chain is whole.* segment 3.*Entries: 3/)]);
    await tamper();
    expect(await run("verify")).toEqual([1, expect.stringContaining(problem)]);
    if (problem.includes("that day")) return;
    await addSegments("later");
    expect(await run("verify")).toEqual([1, expect.stringContaining(problem)]);
    expect((await namesSince()).at(-1)).toBe("later");
  });

  test("an end that was cut off shows against a hash from the operator's log", async () => {
    const { hash } = await lastSegment(blobs);
    expect((await run("verify", `--hash=${hash}`))[0]).toBe(0);
    await blobs.remove(stored[2]);
    await addSegments("later");
    expect(await run("verify", `--hash=${hash}`)).toEqual([1, expect.stringContaining("cut off")]);
  });

  test("a log whose start was removed on purpose verifies from there", async () => {
    await blobs.remove(stored[0]);
    expect(await run("verify", "--from=2")).toEqual([0, expect.stringContaining("Entries: 2")]);
  });

  test("the program prints entries from a time, and names what it cannot use", async () => {
    const entry = { time: "2026-01-01T12:00:02.000Z", ...by("linus") };
    expect(await run("read", "--since=2026-01-01T12:00:02Z")).toEqual([0, JSON.stringify(entry)]);
    await expect(run("read", "--since=yesterday")).rejects.toThrow("--since takes a duration");
    await expect(run("verify", "--from=x")).rejects.toThrow("--from takes");
    await expect(run("erase")).rejects.toThrow("Usage");
  });
});

test("a start records which settings have changed, and nothing when none has", async () => {
  const changed = someSettings({ policy: { maxSides: 9 }, cache: { enabled: false, size: "1Gi" } });
  for (const settings of [someSettings(), someSettings(), changed]) await recordSettings(settings, start(), blobs);
  const [first, second, ...others] = (await all(start().read(new Date(0)))).map(({ details }) => details);
  expect([first.keys, second.keys, others]).toEqual([expect.stringContaining("github"), "cache,policy", []]);
  expect(second.digest).not.toBe(first.digest);
});
