import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cloneOf, filesOf, gitIn, openCheckout, stateOf } from "../../test/support/checkouts.ts";
import { createProject, temporaryFolder } from "../../test/support/project.ts";

async function sidesOf(dir: string, headRef?: string) {
  const checkout = await openCheckout(dir);
  const { head, base } = await checkout.sources(headRef, undefined, []);
  const textsOf = async (source: typeof head) =>
    Object.entries(await filesOf(source)).flatMap(([path, text]) => (path.endsWith(".txt") ? `${path}=${text}` : []));
  return { head: (await textsOf(head)).sort(), base: (await textsOf(base)).sort(), notes: [...checkout.notes] };
}

/** An app whose main has the submodule "app/my lib", which has the submodule "inner". */
async function withSubmodules() {
  const inner = await createProject({ "i.txt": "i" });
  const library = await createProject({ "l.txt": "1" });
  await gitIn(library.dir, "submodule", "add", "--quiet", inner.dir, "inner");
  await library.commit();
  const project = await createProject({ "app/a.txt": "a" });
  await project.git("checkout", "--quiet", "main");
  await gitIn(project.dir, "submodule", "add", "--quiet", library.dir, "app/my lib");
  await gitIn(project.dir, "submodule", "update", "--quiet", "--init", "--recursive");
  await project.commit();
  return { ...project, library, place: join(project.dir, "app/my lib") };
}
const filesWith = (text: string, app = "app/") => [
  `${app}a.txt=a`,
  `${app}my lib/inner/i.txt=i`,
  `${app}my lib/l.txt=${text}`,
];

test("both sides have their submodules, with the working tree's edits, and nothing is written", async () => {
  const { dir, place } = await withSubmodules();
  await writeFile(join(place, "l.txt"), "2");
  const before = await stateOf(dir);
  expect(await sidesOf(dir)).toEqual({ head: filesWith("2"), base: filesWith("1"), notes: [] });
  expect(await sidesOf(join(dir, "app"))).toMatchObject({ head: filesWith("2", ""), base: filesWith("1", "") });
  expect(await sidesOf(place)).toMatchObject({
    head: ["inner/i.txt=i", "l.txt=2"],
    base: ["inner/i.txt=i", "l.txt=1"],
  });
  expect(await stateOf(dir)).toEqual(before);
});

test("a linked worktree uses the submodules of the main one", async () => {
  const project = await withSubmodules();
  const linked = join(await temporaryFolder(), "linked");
  await project.git("worktree", "add", "--quiet", "--detach", linked);
  expect(await sidesOf(linked)).toEqual({ head: filesWith("1"), base: filesWith("1"), notes: [] });
});

test("a submodule that neither side has is noted with its cure", async () => {
  const clone = await cloneOf((await withSubmodules()).dir);
  const cure = "git submodule update --init";
  expect(await sidesOf(clone)).toMatchObject({ head: ["app/a.txt=a"], notes: [expect.stringContaining(cure)] });
  await expect(sidesOf(join(clone, "app/my lib"))).rejects.toThrow(cure);
});

test("a change that moves a submodule is refused until its commit is fetched", async () => {
  const { dir, place, library, git } = await withSubmodules();
  const next = await library.commit({ "l.txt": "2" });
  await git("checkout", "--quiet", "-b", "bump");
  await git("update-index", "--cacheinfo", `160000,${next},app/my lib`);
  await git("commit", "--quiet", "--message", "Bump");
  await expect(sidesOf(dir, "bump")).rejects.toThrow(/app\/my lib is at a commit on head.*git fetch in the submodule/);
  await gitIn(place, "fetch", "--quiet");
  expect(await sidesOf(dir, "bump")).toEqual({ head: filesWith("2"), base: filesWith("1"), notes: [] });
});
