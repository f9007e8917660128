import { readFile, symlink, writeFile } from "node:fs/promises";
import { join, relative } from "node:path";
import { expect, test } from "vitest";
import { connect, notesApp } from "../support/mcp.ts";
import { cli, createProject, startCli, temporaryFolder } from "../support/project.ts";

test("a bad call gets an error that names its cause, and the server lives on", async () => {
  const project = await createProject(notesApp(), { "sum.js": "function sum() {}\nfunction total() { sum(); }\n" });
  const outside = join(await temporaryFolder(), "reproduction.yaml");
  await writeFile(outside, "private: words");
  await symlink(outside, join(project.dir, "link.yaml"));
  const { call, tools, protocolErrors } = await connect(project.dir);

  for (const [name, input, cause] of [
    ["run", { isolation: false }, 'Unrecognized key: "isolation"'],
    ["run", { allowDownload: ["files.example"] }, 'Unrecognized key: "allowDownload"'],
    ["run", { dir: ".." }, 'Unrecognized key: "dir"'],
    ["run", { base: "mian" }, 'Did you mean "main"?'],
    ["run", { head: "--all" }, "must be a branch, a tag or a commit"],
    ["run", { head: "main", pr: 7 }, "Give either head or pr"],
    ["run", { all: true, base: "main" }, "takes no base or pr"],
    ["list_findings", {}, "No run has finished yet"],
    ["get_finding", { id: "0123456789" }, "has the id 0123456789"],
    ["replay", {}, "Give either id or file"],
    ["replay", { file: "trialrun.yaml" }, "is not a reproduction"],
    ["replay", { file: outside }, "is no file in the project's folder"],
    ["replay", { file: relative(project.dir, outside) }, "is no file in the project's folder"],
    ["replay", { file: "link.yaml" }, "is no file in the project's folder"],
    ["graph", { question: "callers" }, "callers needs a subject"],
    ["open_session", { user: "ada" }, "has no such user"],
    ["perform", { steps: [{ clik: "Save" }] }, 'Did you mean "click"?'],
    ["perform", { steps: [{ visit: "/" }] }, "No session is open"],
    ["wait", { job: "run-99" }, "There is no job run-99"],
  ]) {
    expect(await call(name, input), name).toMatchObject({ isError: true, text: expect.stringContaining(cause) });
  }

  expect((await call("graph", { question: "callers", subject: "sum" })).text).toContain("total at sum.js:2");
  expect(protocolErrors).toEqual([]);
  const page = await readFile(new URL("../../docs/mcp.md", import.meta.url), "utf8");
  expect(tools.filter(({ name }) => !page.includes(`| \`${name}\``))).toEqual([]);
});

test.each([
  [["missing-folder"], "missing-folder is not a folder"],
  [["--allow-download", "https://files.example"], "takes a host"],
  [["--idle-timeout", "soon"], "must be a duration"],
])("the server does not start with %j", async (args, cause) => {
  const result = await cli(["mcp", ...args]);
  expect(result).toEqual({ exitCode: 3, stdout: "", stderr: expect.stringContaining(cause), leftovers: [] });
});

test("a client that leaves during a call is told why it ended, and nothing is left", async () => {
  const { child, leftovers } = await startCli(["mcp", (await createProject(notesApp())).dir]);
  const params = { name: "graph", arguments: { question: "impact" } };
  child.stdin.end(`no JSON\n${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params })}\n`);
  const { exitCode, stdout } = await child;
  expect(JSON.parse(stdout).result).toMatchObject({ content: [{ text: expect.stringContaining("shutting down") }] });
  expect([exitCode, await leftovers()]).toEqual([0, []]);
});
