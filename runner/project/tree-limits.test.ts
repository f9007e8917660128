import { randomBytes } from "node:crypto";
import { symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openCheckout } from "../../test/support/checkouts.ts";
import { createProject, temporaryFolder } from "../../test/support/project.ts";
import { unpackSources } from "./cluster-sources.ts";
import { gitBytes } from "./git.ts";
import { ObjectStore } from "./source.ts";
import { checkTree, treeLimits } from "./tree-limits.ts";

const { signal } = new AbortController();

/** Trees as git's plumbing makes them, which checks far less than `git add`. */
async function someStore() {
  const store = await ObjectStore.create(await temporaryFolder(), signal);
  const run = async (args: string[], input: string) => String(await gitBytes(args, store.options, input)).trim();
  const blob = await run(["hash-object", "-w", "--stdin"], "12345");
  const tree = (...rows: string[]) => run(["mktree", "-z"], rows.map((row) => `${row}\0`).join(""));
  const file = (name: string, mode = "100644") => `${mode} blob ${blob}\t${name}`;
  const folder = (name: string, id: string) => `040000 tree ${id}\t${name}`;
  return { store, tree, file, folder };
}

test("a path that would leave the folder, or pass through a link of the same name, is refused", async () => {
  const { store, tree, file, folder } = await someStore();
  const inner = await tree(file("a"));
  const sourceOf = async (...rows: string[]) => store.sourceOf({ sha: "", label: "change" }, await tree(...rows));

  await expect(sourceOf(folder("..", inner))).rejects.toMatchObject({
    reason: "RepositoryRefused",
    message: "The project in change has a path that git would not check out: ...",
  });
  await expect(sourceOf(folder(".GIT", inner))).rejects.toThrow("would not check out");
  await expect(sourceOf(file("b", "120000"), folder("b", inner))).rejects.toThrow("is there twice: b");
  await expect(sourceOf(file("é".repeat(128)))).rejects.toThrow("limit of 255 bytes: ééé");
  await expect(sourceOf(file("..a"), file("-a\n\tb"), file(".github"), file("é".repeat(127)))).resolves.toBeDefined();
});

test.each([
  ["entries", 3, "limit of 2 files and folders"],
  ["bytes", 10, "limit of 9 bytes of files"],
  ["pathBytes", 4, "limit of 3 bytes: c/bb"],
  ["listingBytes", 6, "limit of 5 bytes of paths"],
])("a tree may reach the limit on %s, and not pass it", async (name, reached, message) => {
  const { store, tree, file, folder } = await someStore();
  const root = await tree(file("a"), folder("c", await tree(file("bb"))));
  const check = (limit: number) => checkTree(root, "head", store.options, { ...treeLimits, [name]: limit });

  await check(reached);
  await expect(check(reached - 1)).rejects.toThrow(message);
});

test("an upload of a few objects that spell a billion files is refused without listing them all", async () => {
  const { store, tree, file, folder } = await someStore();
  const names = Array.from({ length: 1000 }, (_, index) => `${index}`.padEnd(250, "a"));
  let headTree = await tree(...names.map((name) => file(name)));
  for (const _ of [1, 2]) headTree = await tree(...names.map((name) => folder(name, headTree)));
  const pack = await gitBytes(["pack-objects", "--quiet", "--revs", "--stdout"], store.options, `${headTree}\n`);
  const commits = { head: { sha: "a" }, base: { sha: "b" } };

  await expect(
    unpackSources([pack], commits, { headTree, baseTree: headTree }, await temporaryFolder(), signal),
  ).rejects.toThrow("limit of 64 MiB of paths");
});

test("each copy of a shared folder counts towards the bytes, and a submodule does not", async () => {
  const { store, tree, file, folder } = await someStore();
  const shared = await tree(file("a"), file("b"));
  const root = await tree(folder("c", shared), folder("d", shared), `160000 commit ${"1".repeat(40)}\te`);
  const check = (bytes: number) => checkTree(root, "head", store.options, { ...treeLimits, bytes });

  await check(20);
  await expect(check(19)).rejects.toThrow("limit of 19 bytes of files");
});

test("a pack is given up at its limit", async () => {
  const checkout = await openCheckout((await createProject({}, { a: randomBytes(200_000) })).dir);
  const sources = await checkout.sources(undefined, "main", []);

  expect((await checkout.pack(sources, 210_000)).length).toBeGreaterThan(200_000);
  expect(await checkout.pack(sources, 100_000)).toBeUndefined();
});

test("a side's file that is a link is read only if it stays in the project", async () => {
  const outside = await temporaryFolder();
  await writeFile(join(outside, "secret"), "outside");
  const { dir } = await createProject({ "app/kept": "inside", above: "above" });
  const links = {
    inside: "kept",
    absolute: `${outside}/secret`,
    rooted: "/kept",
    up: "../above",
    folder: outside,
    loop: "loop",
  };
  for (const [name, target] of Object.entries(links)) await symlink(target, join(dir, "app", name));
  const source = await (await openCheckout(join(dir, "app"))).head(undefined, []);

  expect(String(await (await source.file("inside")).read())).toBe("inside");
  for (const path of ["absolute", "rooted", "up", "folder/secret", "loop", "../above"])
    expect(await source.file(path), path).toBeUndefined();
  expect([...(await source.texts()).keys()]).toEqual(["kept"]);
});
