import { mkdir, readdir, readFile, rm, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { temporaryFolder } from "../../test/support/project.ts";
import { describeStoreContract, id, keysIn, streamOf, trees } from "../../test/support/store/contract.ts";
import { someRunApi } from "../server/test-support.ts";
import { failedReport, someSideRequest, someWatchRecord, uid } from "../test-support.ts";
import { OutsideFolder } from "./errors.ts";
import { Store } from "./store.ts";

// test/slow/bucket.test.ts holds a bucket to the same contract.
describeStoreContract(async () => {
  const dir = await temporaryFolder();
  return () => new Store(dir);
});

test("the volume's layout is that of the first release", async () => {
  const dir = await temporaryFolder();
  const store = new Store(dir);
  const files = store.attempt(id);
  await store.signingKey();
  await files.create();
  await files.podNames.write(["runner"]);
  await files.report.write(failedReport());
  await files.side("head").write({ name: "head", instance: "aaa", request: someSideRequest() });
  await files.evidence.add("a/b.png", streamOf("x"), 10);
  for (const size of [70_000, 1]) await files.log.add([{ from: "run", text: "x".repeat(size) }]);
  await store.upload(uid, trees).write(streamOf("pack"));
  await store.description(uid).write("Keep the cart");
  await store.watched.write("abc", someWatchRecord());

  const inAttempt = [
    "evidence",
    "evidence/a+b.png",
    "log.jsonl",
    "pod-names.json",
    "report.json",
    "sides",
    "sides/head",
  ];
  const inRun = [
    "1",
    ...inAttempt.map((name) => `1/${name}`),
    `${trees.headTree}-${trees.baseTree}.pack`,
    "description.json",
  ];
  expect((await readdir(dir, { recursive: true })).sort()).toEqual([
    ...["runs", `runs/${uid}`, ...inRun.map((name) => `runs/${uid}/${name}`)],
    ...["signing-key", "watched", "watched/ba7816bf8f01cfea414140de5dae2223.json"],
  ]);
  expect(await readFile(join(dir, `runs/${uid}/1/pod-names.json`), "utf8")).toBe('["runner"]\n');
  expect(store.memory.pathOf("abc")).toBe(join(dir, "memory/ba7816bf8f01cfea414140de5dae2223.json"));
});

describe("links", () => {
  test.for([`runs/${uid}/1/evidence/secret`, `runs/${uid}/1/evidence`, `runs/${uid}`, "runs"])(
    "nothing is read, written or removed through a link at %s",
    async (at) => {
      const [dir, outside] = [await temporaryFolder(), await temporaryFolder()];
      const evidenceIn = (top: string) => join(top, `runs/${uid}/1/evidence`);
      for (const top of [dir, outside]) await mkdir(evidenceIn(top), { recursive: true });
      await writeFile(join(evidenceIn(outside), "secret"), "not ours");
      await rm(join(dir, at), { recursive: true, force: true });
      await symlink(join(outside, at), join(dir, at));

      const store = new Store(dir);
      const { evidence } = store.attempt(id);
      await expect(evidence.open("secret")).rejects.toThrow(OutsideFolder);
      await expect(evidence.add("secret", streamOf("ours"), 10)).rejects.toThrow(OutsideFolder);
      expect(await keysIn(store)).toEqual([]);
      await store.removeRun(uid).catch((error) => expect(error).toBeInstanceOf(OutsideFolder));
      expect(await readFile(join(evidenceIn(outside), "secret"), "utf8")).toBe("not ours");
    },
  );

  test("the volume itself may be reached by a link", async () => {
    const [dir, link] = [await temporaryFolder(), join(await temporaryFolder(), "data")];
    await symlink(dir, link);
    await new Store(link).blobs.put("audit/a", "x");
    expect(await keysIn(new Store(dir))).toEqual(["audit/a"]);
  });
});

test.for(["runs", "memory"])(
  "while %s cannot be read, the run API answers 503, and neither 401 nor a lesser plan",
  async (folder) => {
    const { dir, runner, logged } = await someRunApi();
    await rm(join(dir, folder), { recursive: true, force: true });
    await writeFile(join(dir, folder), "");
    expect((await runner("GET", "/v1/plan")).status).toBe(503);
    expect(JSON.stringify(logged)).toContain("The volume failed: ENOTDIR");
  },
);
