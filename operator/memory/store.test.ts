import { mkdir, readdir, readFile, stat, utimes, writeFile } from "node:fs/promises";
import { expect, test } from "vitest";
import { temporaryFolder } from "../../test/support/project.ts";
import { forgetting, memoryLimits, withDismissed, withoutRule, withRule } from "./lessons.ts";
import { MemoryStore, UnreadableMemory } from "./store.ts";

const repository = "https://github.com/acme/store";
const said = (text, kind = "comment") => ({ text, origin: { kind, label: `where "${text}" was said` } });
const teach = (text, kind?) => (memory) => withRule(memory, said(text, kind));
const textsOf = ({ rules }) => rules.map(({ text }) => text);

test("a repository has one memory however it is spelt, and none of another's", async () => {
  const store = new MemoryStore(await temporaryFolder());
  await store.update(repository, teach("Never log a card number."));
  expect(textsOf(await store.read("https://github.com/Acme/Store.git/"))).toEqual(["Never log a card number."]);
  expect(textsOf(await store.read("https://github.com/acme/store2"))).toEqual([]);
});

test("updates from stores that know nothing of each other all count, and leave only the file", async () => {
  const dir = await temporaryFolder();
  const texts = Array.from({ length: 12 }, (_, index) => `Rule ${index}`);
  await Promise.all(texts.map((text) => new MemoryStore(dir).update(repository, teach(text))));
  expect(textsOf(await new MemoryStore(dir).read(repository)).sort()).toEqual(texts.sort());
  expect(await readdir(dir)).toHaveLength(1);
});

test("the lock of a process that died is taken over", async () => {
  const store = new MemoryStore(await temporaryFolder());
  const lock = `${store.pathOf(repository)}.lock`;
  await mkdir(lock);
  await utimes(lock, 0, 0);
  expect(textsOf(await store.update(repository, teach("A rule")))).toEqual(["A rule"]);
});

test("an update that fails, or that changes nothing, leaves the file as it was", async () => {
  const store = new MemoryStore(await temporaryFolder());
  await store.update(repository, teach("A rule"));
  const { ino } = await stat(store.pathOf(repository));
  await expect(store.update(repository, (memory) => ({ ...memory, rules: [{}] }))).rejects.toThrow();
  await store.update(repository, (memory) => ({ ...memory, setup: undefined }));
  expect((await stat(store.pathOf(repository))).ino).toBe(ino);
});

test.each([
  ['{"version": 2, "rules": 7}', /format version 2, which needs a later release/],
  ['{"version": 1, "rul', /is damaged/],
  ['{"version": 1}', /is damaged \(rules: /],
  ["null", /is damaged/],
])("%s is refused and not overwritten", async (content, message) => {
  const store = new MemoryStore(await temporaryFolder());
  await writeFile(store.pathOf(repository), content);
  await expect(store.read(repository)).rejects.toBeInstanceOf(UnreadableMemory);
  await expect(store.update(repository, teach("A rule"))).rejects.toThrow(message);
  expect(await readFile(store.pathOf(repository), "utf8")).toBe(content);
});

test("a removed rule is not learned again, and a command brings it back", async () => {
  const learned = teach("Use  cents.")(await new MemoryStore("/nowhere").read(repository));
  const removed = withoutRule(learned, learned.rules[0].id);
  expect(textsOf(teach("use cents.")(removed))).toEqual([]);
  expect(teach("Use cents.", "command")(removed)).toMatchObject({ rules: [{ text: "Use cents." }], unlearned: [] });
});

test("at the limit, a rule that was overheard gives way before one that was asked for", async () => {
  let memory = teach("Asked for", "command")(await new MemoryStore("/nowhere").read(repository));
  for (let count = 1; count <= memoryLimits.rules; count += 1) memory = teach(`Overheard ${count}`)(memory);
  expect(memory.rules).toHaveLength(memoryLimits.rules);
  expect(textsOf(memory).slice(0, 2)).toEqual(["Asked for", "Overheard 2"]);
});

test("a dismissal can be forgotten, and an unknown id cannot", async () => {
  const dismissal = { id: "0123456789", subject: "note", reason: "Meant", ...said("A note", "dismissal") };
  const memory = withDismissed(await new MemoryStore("/nowhere").read(repository), dismissal);
  expect(forgetting(memory, "0123456789").dismissed).toEqual([]);
  expect(forgetting(memory, "setup")).toBeUndefined();
});
