import { mkdir, readdir, readFile, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { emptyReport } from "../crds/report.ts";
import { someUpstream } from "../operator/server/test-support.ts";
import { temporaryFolder } from "../test/support/project.ts";
import { collect } from "./cluster/collect.ts";
import { OperatorLink } from "./cluster/operator-link.ts";
import { LoopFolder } from "./loop/folder.ts";
import { OutputFolder } from "./output-folder.ts";

const report = emptyReport("NothingChanged", "Nothing changed.", {});

/** An `--out` in which a branch has committed links to a folder outside. */
async function withLinks(toFile: string[], toFolder: string[]) {
  const [dir, outside] = [await temporaryFolder(), await temporaryFolder()];
  await writeFile(join(outside, "kept"), "kept");
  for (const name of toFile) await symlink(join(outside, "kept"), join(dir, name));
  for (const name of toFolder) await symlink(outside, join(dir, name));
  const outsideNow = async () => [await readdir(outside), await readFile(join(outside, "kept"), "utf8")];
  return { dir, outsideNow };
}

test("--out is neither read nor written through links in it", async () => {
  const { dir, outsideNow } = await withLinks(["report.json", "comment.md"], ["evidence"]);
  const out = new OutputFolder(dir);

  expect(await out.read("evidence/kept")).toBeUndefined();
  await out.put("evidence/a/b", Buffer.from("new"));
  await out.putReport(report);

  expect(await outsideNow()).toEqual([["kept"], "kept"]);
  expect(String(await out.read("evidence/a/b"))).toBe("new");
  await expect(out.put("../a", Buffer.from(""))).rejects.toThrow("leads out of its folder");
});

test("the loop's --out is not written through links in it", async () => {
  const { dir, outsideNow } = await withLinks([".gitignore", "report.json"], ["run-1", "evidence"]);
  const folder = await LoopFolder.open(dir, dir);
  const last = await folder.part("run", 1);
  await mkdir(join(last, "evidence"));
  for (const name of ["report.json", "evidence/a"]) await writeFile(join(last, name), "new");

  await folder.finish({}, last);

  expect(await outsideNow()).toEqual([["kept"], "kept"]);
  expect(await readFile(join(dir, "evidence/a"), "utf8")).toBe("new");
});

test("of a cluster's files, only those in the evidence folder are written", async () => {
  let paths = ["evidence/head.log", "package.json", "src/main.js"];
  const { url } = await someUpstream(({ pathname }) => ({ body: pathname === "/evidence" ? paths : report }));
  const dir = await temporaryFolder();
  const fetchAll = () => collect({ link: new OperatorLink(undefined) }, { accessUrl: url }, new OutputFolder(dir));

  await fetchAll();
  paths = ["evidence/../a"];
  await expect(fetchAll()).rejects.toThrow();

  expect(await readdir(dir, { recursive: true })).toEqual(["evidence", "evidence/head.log"]);
});
