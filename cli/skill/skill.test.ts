import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { cli, createProject, temporaryFolder } from "../../test/support/project.ts";
import { createProgram } from "../program.ts";

const skill = await readFile("skills/trialrun/SKILL.md", "utf8");
const [agents, claude] = [".agents/skills/trialrun", ".claude/skills/trialrun"];

test("the skill keeps to the Agent Skills format, and is in the package", async () => {
  const { name, description, compatibility, ...others } = parse(/^---\n(.*?)\n---\n/s.exec(skill)[1]);
  expect([name, Object.keys(others)]).toEqual(["trialrun", ["license"]]);
  expect(description).toMatch(/^[^<>]{1,1024}$/);
  expect(compatibility).toMatch(/^.{1,500}$/);
  expect(skill.split("\n").length).toBeLessThan(500);
  expect(JSON.parse(await readFile("package.json", "utf8")).files).toContain("skills");
});

// test/docs checks its whole command lines.
test("each flag that the skill names by itself is one of run's", () => {
  const run = createProgram().commands.find((command) => command.name() === "run");
  const alone = [...skill.matchAll(/`(--[\w-]+)/g)].map(([, flag]) => flag);
  expect(run.options.map(({ long }) => long)).toEqual(expect.arrayContaining(alone));
});

test("it is installed at the top of the repository, updated when it is old, and kept when it was edited", async () => {
  const { dir, write } = await createProject({ "web/app.js": "" });
  const install = (...flags) => cli(["skill", "install", "web", ...flags], { cwd: dir });
  const copies = () => Promise.all([agents, claude].map((folder) => readFile(join(dir, folder, "SKILL.md"), "utf8")));

  expect((await install()).stdout).toBe(`Installed ${agents}/SKILL.md\nInstalled ${claude}/SKILL.md`);
  await write({
    [`${agents}/SKILL.md`]: "Old.\n",
    [`${agents}/.installed`]: createHash("sha256").update("Old.\n").digest("hex"),
    [`${claude}/SKILL.md`]: "Mine.\n",
  });
  expect(await install()).toMatchObject({ exitCode: 3, stderr: expect.stringMatching(/edited: \.claude.*--force/) });
  expect(await copies()).toEqual(["Old.\n", "Mine.\n"]);
  expect((await install("--force")).stdout).toMatch(/^Updated \.agents.*\nReplaced \.claude/);
  expect(await copies()).toEqual([skill, skill]);

  await write({ [`${claude}/SKILL.md`]: `\uFEFF${skill.replaceAll("\n", "\r\n")}` });
  expect((await install("--for", "claude")).stdout).toBe(`Up to date: ${claude}/SKILL.md`);
});

test("it can go to the home folder, to any folder, or to standard output", async () => {
  const home = await temporaryFolder();
  await cli(["skill", "install", "--user"], {
    cwd: await temporaryFolder(),
    env: { HOME: home, CLAUDE_CONFIG_DIR: "" },
  });
  await cli(["skill", "install", "--into", join(home, "other")]);
  for (const folder of [agents, claude, "other/trialrun"]) {
    expect(await readFile(join(home, folder, "SKILL.md"), "utf8")).toBe(skill);
  }
  expect((await cli(["skill", "print"])).stdout).toBe(skill.trimEnd());
});
