import { readFile, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { Redactor } from "../../../lib/redact.ts";
import { createProject, temporaryFolder } from "../../../test/support/project.ts";
import { Checkout } from "../../project/checkout.ts";
import { applyPatch, editBetween } from "./patch.ts";

const headOf = async (dir) =>
  (await Checkout.open(dir, await temporaryFolder(), new AbortController().signal)).head(undefined, []);

test.for([
  ["a changed line", "a\nb\nc\n", "a\nB\nc\n", { line: 2, endLine: 2, text: "B\n" }],
  ["an added line, which needs a neighbour", "a\nb\n", "a\nx\nb\n", { line: 2, endLine: 2, text: "x\nb\n" }],
  ["a removed line", "a\nb\nc\n", "a\nc\n", { line: 2, endLine: 2, text: "" }],
  ["two places", "a\nb\nc\nd\n", "A\nb\nC\nd\n", { line: 1, endLine: 3, text: "A\nb\nC\n" }],
  ["a last line with no end", "a\nb", "a\nB", { line: 2, endLine: 2, text: "B\n" }],
])("a suggestion covers %s", ([, before, after, edit]) => {
  expect(editBetween(before, after)).toEqual(edit);
});

test("git applies the patch in a project that is a folder of its repository", async () => {
  const { dir } = await createProject({ "apps/web/prix é.js": "one();\r\ntwo();\r\n", "apps/web/b.js": "index 1" });
  const [folder, file] = [join(dir, "apps/web"), join(await temporaryFolder(), "fix.patch")];
  const edits = [
    { file: "./prix é.js", old: "one();\ntwo();", new: "one();\n$&();" },
    { file: "b.js", old: "1", new: "2" },
  ];

  await writeFile(file, (await applyPatch(await headOf(folder), edits, new Redactor())).diff);
  await execa("git", ["apply", file], { cwd: folder });

  expect(await readFile(join(folder, "prix é.js"), "utf8")).toBe("one();\r\n$&();\r\n");
  expect(await readFile(join(folder, "b.js"), "utf8")).toBe("index 2");
});

test("a patch cannot touch what it is judged by, leave the project or carry a credential", async () => {
  const judges = [
    "app.test.js",
    "test.js",
    "shop/tests.py",
    "spec/spec_helper.rb",
    "vitest.config.ts",
    "trialrun.yaml",
  ];
  const files = ["app.js", ...judges].map((name) => [name, "one two two\n"]);
  const { dir } = await createProject({
    ...Object.fromEntries(files),
    "package.json": { scripts: { test: "one" }, jest: { testRegex: "all" } },
  });
  await symlink("app.test.js", join(dir, "link.js"));
  const [head, redactor] = [await headOf(dir), new Redactor()];
  redactor.add("a-secret-of-the-user");
  const refusals = [
    ...judges.map((file) => [{ file }, "cannot change tests"]),
    [{ file: "package.json", old: "all" }, "test settings"],
    [{ file: "package.json" }, "cannot change the scripts"],
    [{ file: "link.js" }, "only plain text files"],
    [{ file: "../app.js" }, "only files that the project has"],
    [{ old: "two" }, "is 2 times"],
    [{ new: "one" }, "changes nothing"],
    [{ new: "a-secret-of-the-user" }, "has a credential"],
  ];

  for (const [edit, refusal] of refusals) {
    const edits = [{ file: "app.js", old: "one", new: "true", ...edit }];
    await expect(applyPatch(head, edits, redactor)).rejects.toThrow(refusal);
  }
});
