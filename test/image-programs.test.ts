import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { repositoryDir } from "./cluster/harness/paths.ts";

test("the build makes every program that a pod or a page of the manual runs in the image", async () => {
  const search = ["grep", "-hoE", "/app/dist/[a-z/-]+\\.js", "--", "Dockerfile", "charts", "crds", "docs", "operator"];
  const named = (await execa("git", search, { cwd: repositoryDir, lines: true })).stdout;
  const hooks = await readFile(join(repositoryDir, "charts/trialrun/templates/uninstall.yaml"), "utf8");
  const steps = /\$step := list (.*?) }}/.exec(hooks)[1].match(/\w+/g);
  const programs = [...named, ...steps.map((step) => `/app/dist/operator/uninstall/${step}.js`)];
  expect(programs).toContain("/app/dist/runner/main.js");
  expect(programs.filter((path) => !existsSync(path.replace("/app", repositoryDir)))).toEqual([]);
});
