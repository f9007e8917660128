import { join } from "node:path";
import { expect } from "vitest";
import { reportSchema } from "../../crds/report.ts";
import { configWith, createProject, serverSource, temporaryFolder } from "../support/project.ts";
import type { Trialrun } from "./user.ts";

const shop = (total: string) =>
  serverSource(
    { "GET /": 'html("<p>Total: " + total([2, 3]) + "</p>")' },
    `function total(prices) { return ${total}; }`,
  );
const sound = shop("prices.reduce((sum, price) => sum + price)");
const brokenShop = () =>
  createProject(
    { "server.js": sound, "trialrun.yaml": configWith([{ visit: "/" }, { expect: { text: "Total: 5" } }]) },
    { "server.js": shop("prices.items.length") },
  );

/** Uses each file that the package must bring: Playwright, the sandbox's bundles, the probe and a grammar. */
export async function expectToFindPlantedBug(trialrun: Trialrun): Promise<void> {
  const [project, out] = [await brokenShop(), await temporaryFolder()];
  const run = await trialrun(["run", "--base", "main", "--json", "--out", out], { cwd: project.dir });
  expect(run.exitCode, run.stderr).toBe(1);
  const report = reportSchema.parse(JSON.parse(run.stdout));
  expect(report).toMatchObject({
    verdict: "Failed",
    isolation: { isolated: true },
    reach: { method: "measured" },
  });
  const [finding] = report.findings;
  expect(finding).toMatchObject({ attribution: "introduced", blocking: true, location: { file: "server.js" } });

  await project.write({ "server.js": sound });
  const replay = await trialrun(["replay", join(out, finding.reproduction), project.dir]);
  expect(replay.exitCode, replay.stderr).toBe(0);
  expect((await trialrun(["graph", "callers", "total", project.dir])).stdout).toContain("server.js");
}
