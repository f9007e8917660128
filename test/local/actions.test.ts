import { readFile, symlink } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { execa } from "execa";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { configWith, createProject, temporaryFolder } from "../support/project.ts";

const root = fileURLToPath(new URL("../..", import.meta.url));

test("the example workflow's script fails the job, and puts the proof in its summary", async () => {
  const { jobs } = parse(await readFile(join(root, "examples/gitops/actions/trialrun.yaml"), "utf8"));
  const { run } = jobs.try.steps.find(({ name }) => name === "Try the pull request");
  const config = configWith([{ run: "cat page.txt", expect: { stdout: "Hello" } }], {
    services: { tool: { build: "true" } },
  });
  const project = await createProject({ "trialrun.yaml": config, "page.txt": "Hello" });
  await project.commit({ "page.txt": "Goodbye" });
  const cwd = await temporaryFolder();
  await Promise.all([symlink(root, join(cwd, "trialrun")), symlink(project.dir, join(cwd, "app"))]);

  const env = { BASE: await project.git("rev-parse", "main"), GITHUB_STEP_SUMMARY: join(cwd, "summary.md") };
  const { exitCode, all } = await execa("bash", ["-e", "-c", run], { cwd, env, reject: false, all: true });
  expect(exitCode, all).toBe(1);
  expect(await readFile(env.GITHUB_STEP_SUMMARY, "utf8")).toMatch(/Trialrun: Failed.*head 5\/5.*Goodbye/s);
});
