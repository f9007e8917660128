import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { reportSchema } from "../../crds/report.ts";
import { cli, configWith, createProject, serverSource, temporaryFolder } from "../support/project.ts";

const app = (note, total) => ({
  "server.js": serverSource({
    "GET /": "json({})",
    "GET /total": `json({ total: ${total} })`,
    "GET /notes": `json(${note})`,
  }),
  "trialrun.yaml": configWith([{ request: "GET /total", expect: { json: { total: 3 } } }], {
    timeouts: { explore: "20s" },
    explore: { skip: ["crawler"] },
  }),
});

test("a review finds what fails with no change, words it without a base, and its findings replay", async () => {
  const project = await createProject(app("state.notes.length", 4));
  const out = await temporaryFolder();
  const { exitCode, stdout } = await cli(["review", "--all", project.dir, "--out", out]);
  const read = (name) => readFile(join(out, name), "utf8");
  const report = reportSchema.parse(JSON.parse(await read("report.json")));

  const confirmed = {
    attribution: "preexisting",
    blocking: true,
    replays: { head: { failed: 5, total: 5 }, base: { failed: 0, total: 0 } },
  };
  expect(report).toMatchObject({
    scope: "repository",
    verdict: "Failed",
    base: { sha: "" },
    findings: [
      { ...confirmed, kind: "broken-expectation" },
      { ...confirmed, kind: "server-error", steps: [{ request: "GET /notes" }], location: { file: "server.js" } },
    ],
    ran: { services: [{ side: "head" }] },
  });
  expect(exitCode).toBe(1);
  const page = (await read("index.html")).replace(/<head>.*<\/head>|<[^>]*>/gs, " ");
  for (const text of [stdout, page, await read("comment.md"), await read("junit.xml")]) {
    expect(text).toContain("Confirmed by replays");
    expect(text).not.toMatch(/\bbase\b|\bchanged?\b|introduced/i);
  }

  const replay = () => cli(["replay", join(out, report.findings[1].reproduction), project.dir]);
  expect((await replay()).exitCode).toBe(1);
  await project.write(app("state.notes?.length ?? 0", 3));
  expect((await replay()).exitCode).toBe(0);
});

test("a review that exercises nothing is inconclusive", async () => {
  const { dir } = await createProject({ "notes.txt": "Nothing runs here.\n" });
  const { exitCode, stdout } = await cli(["review", "--all", dir, "--agent"]);
  expect(stdout).toMatch(/^VERDICT: Inconclusive \(NothingExercised\)/);
  expect(exitCode).toBe(2);
});
