import { mkdir, readdir, readFile, readlink, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { Readable } from "node:stream";
import { Header } from "tar";
import { expect, test } from "vitest";
import { temporaryFolder } from "../../test/support/project.ts";
import { plantDecoyFile } from "../side/decoys.ts";
import { fillMounts } from "./image.ts";
import { startSupervisor } from "./test-support.ts";

/** A supervisor, and a folder of the test's that it must leave as it is. */
async function withOutside() {
  const outside = await temporaryFolder();
  await writeFile(join(outside, "kept"), "kept");
  async function expectUntouched() {
    expect(await readdir(outside)).toEqual(["kept"]);
    expect(await readFile(join(outside, "kept"), "utf8")).toBe("kept");
  }
  return { ...(await startSupervisor()), outside, expectUntouched };
}

/** Empty files and links, under names that no honest packer would write. */
function archiveOf(...entries: [path: string, type?: string, linkpath?: string][]): Buffer {
  const blocks = entries.map(([path, type = "File", linkpath]) => {
    const block = Buffer.alloc(512);
    new Header({ path, type, linkpath, size: 0, mode: 0o644 }).encode(block);
    return block;
  });
  return Buffer.concat([...blocks, Buffer.alloc(1024)]);
}

test("a source keeps its links, and nothing is written through one", async () => {
  const { supervisor, folders, outside, expectUntouched } = await withOutside();

  await supervisor.uploadSource(
    Readable.from([
      archiveOf(
        ["./absolute", "SymbolicLink", outside],
        ["./up", "SymbolicLink", "../home"],
        ["./both", "SymbolicLink", outside],
        ["./both/kept"],
        ["./absolute/link", "SymbolicLink", "a"],
        ["./last", "SymbolicLink", outside],
      ),
    ]),
  );

  await expectUntouched();
  expect(await Promise.all(["up", "last"].map((name) => readlink(join(folders.app, name))))).toEqual([
    "../home",
    outside,
  ]);
});

test("a source keeps names that would be paths on Windows, and no link leads them out", async () => {
  const { supervisor, folders, run, outside, expectUntouched } = await withOutside();
  await run(`ln -s ${outside} left`);
  const names = ["..\\debug.log", "C:\\out", "a:b", "..\\up/file", "left/..\\kept"];

  await supervisor.uploadSource(
    Readable.from([archiveOf(["./..\\up/", "Directory"], ...names.map((name): [string] => [`./${name}`]))]),
  );

  expect((await readdir(folders.app, { recursive: true })).sort()).toEqual([...names, "..\\up", "left"].sort());
  await expectUntouched();
});

test("a source with a path that leads out, or that cannot be written, is an error", async () => {
  const { supervisor, root } = await withOutside();
  const upload = (...entries) => supervisor.uploadSource(Readable.from([archiveOf(...entries)]));

  await expect(upload(["../escaped"])).rejects.toThrow("the source cannot be unpacked");
  await expect(upload(["../escaped", "SymbolicLink", "a"])).rejects.toThrow("leads out of its folder");
  await expect(upload(["a"], ["a/b"])).rejects.toThrow("the source cannot be unpacked");
  expect(await readdir(root)).not.toContain("escaped");
});

test("data from another side stays in its folder, whatever links are there or come with it", async () => {
  const { supervisor, folders, run, root, outside, expectUntouched } = await withOutside();
  await run(`ln -s ${outside} folder; ln -s ${outside}/kept file`);

  await supervisor.layData(
    "app",
    archiveOf(
      ["../escaped"],
      [`${outside}/absolute`],
      ["folder/new"],
      ["file"],
      ["hard", "Link", "folder/kept"],
      ["brought", "SymbolicLink", "../home"],
      ["data"],
    ),
  );

  await expectUntouched();
  expect(await readdir(root)).not.toContain("escaped");
  expect((await readdir(folders.app)).filter((name) => ["hard", "brought", "data"].includes(name))).toEqual(["data"]);
});

test("uploaded and downloaded files follow no link that the app has left", async () => {
  const { supervisor, run, outside, expectUntouched } = await withOutside();
  await run(
    `cd ../files; for name in one two; do ln -s ${outside}/kept $name; done; ln -s ${outside} folder; mkfifo pipe`,
  );

  await supervisor.uploadFile("one", "new");
  await supervisor.uploadFile("folder/kept", "new");

  await expectUntouched();
  expect((await run("cat ../files/one ../files/folder/kept")).stdout).toBe("newnew");
  for (const name of ["two", "pipe"]) await expect(supervisor.downloadFile(name)).rejects.toThrow("404");
});

test("a restore empties nothing through a link that has replaced a folder, or a root", async () => {
  const { supervisor, run, outside, expectUntouched } = await withOutside();
  await run("mkdir data; echo saved | tee data/a ~/a");
  await supervisor.snapshot("data");
  await run(`rm -r data ~; ln -s ${outside} data; ln -s ${outside} ~`);

  expect(await supervisor.dataSince("data", "home")).toHaveLength(0);
  await supervisor.restore("data");

  await expectUntouched();
  expect((await run("cat data/a ~/a")).stdout).toBe("saved\nsaved\n");
});

test("coverage records are neither read nor removed through a link", async () => {
  const { supervisor, run, outside, expectUntouched } = await withOutside();
  await run(`rmdir ../files/records; ln -s ${outside} ../files/records`);

  expect(await supervisor.takeProbeRecords()).toEqual([]);
  await expectUntouched();
});

test("the decoy file is not written through a link of its name", async () => {
  const { supervisor, run, outside, expectUntouched } = await withOutside();
  await run(`ln -s ${outside}/new .env.secret`);

  await plantDecoyFile(supervisor, ".");

  await expectUntouched();
});

test("a mount is filled only from within the source", async () => {
  const { root, folders, outside } = await withOutside();
  await mkdir(join(root, "mounts"));
  await writeFile(join(folders.app, "own"), "own");
  await symlink("own", join(folders.app, "inside"));
  await symlink(outside, join(folders.app, "out"));

  await fillMounts(root, folders.app, ["inside", "out/kept", "out"]);

  expect(await readdir(join(root, "mounts"))).toEqual(["0"]);
});
