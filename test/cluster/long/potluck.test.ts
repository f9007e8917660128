import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { createExampleRepository } from "../../../scripts/example-repository.ts";
import { pythonIndexPort } from "../harness/provider.ts";
import { deleteAllRuns, install } from "../support/installation.ts";
import { reportOf } from "../support/operator.ts";
import { startPythonIndex } from "../support/python-index.ts";
import { Run } from "../support/runs.ts";

// One migration indexes the column that the other renames, so on one database either would break the other.
test("two pull requests on a compose stack run at once, and each is failed for its own fault", {
  timeout: 20 * 60_000,
}, async () => {
  const { cluster, github, scratchDir, close } = await install(({ cluster }) => ({
    policy: { downloadHosts: [`${cluster.hostAddress}:${pythonIndexPort}`] },
    sandbox: { resources: { service: { memory: "320Mi" } } },
  }));
  onTestFinished(() => deleteAllRuns().finally(close));
  const { dir, pulls } = await createExampleRepository("potluck", join(scratchDir, "potluck"));
  onTestFinished((await startPythonIndex(cluster.hostAddress, join(dir, "api/requirements.txt"))).close);
  await github.addRepository("acme/potluck", dir);

  const names = ["web", "api", "mailer", "migrate", "db", "job_queue"];
  const config = {
    services: Object.fromEntries(names.map((name) => [name, { image: cluster.images.stack }])),
    timeouts: { explore: "0", shrink: "0", watch: "0", start: "3m" },
  };
  const [servings, title] = await Promise.all(
    pulls.map(async ({ number, branch, title }) => {
      await github.openPullRequest("acme/potluck", { number, title, head: branch, base: "main" });
      const run = await Run.apply(branch, { repository: `${github.url}/acme/potluck`, pullRequest: number, config });
      const status = await run.finished(1100);
      expect(status.verdict, status.message).toBe("Failed");
      return { ...status, report: await reportOf(status) };
    }),
  );

  expect(
    [servings.startTime, title.startTime].sort()[1] < [servings.completionTime, title.completionTime].sort()[0],
  ).toBe(true);
  const confirmed = {
    attribution: "introduced",
    blocking: true,
    replays: { head: { failed: 5 }, base: { failed: 0 } },
  };
  expect(servings.report.ran.workflows[0]).toMatchObject({ head: "passed", base: "passed" });
  expect(servings.report.findings).toMatchObject([confirmed]);
  expect(servings.report.findings[0].steps.at(-1)).toEqual({ upgrade: true });
  expect(JSON.stringify(servings.report.findings)).toContain("contains null values");
  expect(title.report.findings).toMatchObject([
    { ...confirmed, kind: "broken-expectation", actual: expect.stringContaining("undefined, from ada") },
  ]);
  expect(title.report.ran.mocks.map(({ host }) => host)).toEqual(["login.example", "SMTP"]);
  expect(github.comments("acme/potluck", 2)[0].body).toContain("undefined, from ada");
});
