import { chromium } from "playwright-core";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import type { RunStatus } from "../../crds/pull-request-run.ts";
import { reportSchema } from "../../crds/report.ts";
import { operatorPorts } from "../../operator/settings.ts";
import { launchOptions } from "../../runner/browser/launch.ts";
import type { ExampleRepository } from "../../scripts/example-repository.ts";
import { deleteAllRuns, type Installation, install, operatorNamespace, release } from "./support/installation.ts";
import { fetchFromOperator } from "./support/operator.ts";
import { conditionIn, Run, sandboxesLeftBy } from "./support/runs.ts";

let installation: Installation;
let store: ExampleRepository;

beforeAll(async () => {
  installation = await install();
  store = await installation.addStore();
});

afterAll(async () => {
  await deleteAllRuns();
  await installation.close();
});

const runPull = (pullRequest: number) =>
  Run.apply(`store-${pullRequest}`, { repository: `${installation.github.url}/acme/store`, pullRequest });
const headOf = (number: number) => store.pulls.find((pull) => pull.number === number)?.headSha ?? "";
const statusesOf = (number: number) =>
  installation.github.statuses("acme/store", headOf(number)).map(({ context, state }) => `${context} ${state}`);

describe("the pull request that empties the cart", () => {
  let run: Run;
  let status: RunStatus;

  beforeAll(async () => {
    run = await runPull(1);
    status = await run.finished();
  });

  test("ends Failed, with the finding in status", async () => {
    expect(status, status.message).toMatchObject({
      verdict: "Failed",
      reason: "BlockingFindings",
      attempt: 1,
      headSha: headOf(1),
      mergeBaseSha: store.baseSha,
      findingCounts: { blocking: 1, introduced: 1 },
      findings: [
        { kind: "broken-expectation", attribution: "introduced", expected: expect.stringContaining("1 item") },
      ],
    });
    expect(status.findings?.[0]?.steps).toContain('Click "Save address"');
    expect(conditionIn(status, "Stalled")?.status).toBe("True");
    expect(conditionIn(status, "Isolated")?.status).toBe("True");
    expect(await run.kubectl("get")).toMatch(/store-1 +1 +Finished +Failed +BlockingFindings +1/);
    expect(await run.eventReasons()).toEqual(expect.arrayContaining(["Admitted", "Provisioning", "BlockingFindings"]));
  });

  test("gets one comment with the finding, and a failing status", async () => {
    await run.waitFor("condition=Published");
    const comments = installation.github.comments("acme/store", 1);
    expect(comments).toHaveLength(1);
    for (const text of ["Failed", "Save address", "1 item", "head 5/5, base 0/5"]) {
      expect(comments[0]?.body).toContain(text);
    }
    expect(statusesOf(1)).toEqual(["trialrun pending", "trialrun failure"]);
  });

  test("keeps its evidence readable after its namespace has gone", async () => {
    expect(await sandboxesLeftBy(run)).toEqual([]);
    const report = reportSchema.parse(await (await fetchFromOperator(status.reportUrl ?? "")).json());
    expect(report.isolation).toEqual({ method: "cluster", isolated: true });
    expect(report.ran.mocks).toContainEqual(expect.objectContaining({ host: "api.payments.example" }));

    const firstBytesOf = async (kind: string) => {
      const path = report.findings[0]?.evidence.find((each) => each.kind === kind && each.side === "head")?.path;
      const reply = await fetchFromOperator(new URL(path ?? "missing", status.reportUrl));
      return Buffer.from(await reply.arrayBuffer()).toString("latin1", 0, 4);
    };
    expect(await firstBytesOf("screenshot")).toBe("\x89PNG");
    expect(await firstBytesOf("trace")).toBe("PK\x03\x04");
    expect(report.reach.method).toBe("measured");
  });

  test("has a page that a browser shows, with its screenshots", async () => {
    const { url, close } = await installation.cluster.portForward(
      operatorNamespace,
      `service/${release}`,
      operatorPorts.evidence,
    );
    onTestFinished(close);
    const browser = await chromium.launch(launchOptions());
    onTestFinished(() => browser.close());
    const page = await browser.newPage();
    await page.goto(url + new URL("index.html", status.reportUrl).pathname);
    expect(await page.getByRole("heading", { level: 1 }).textContent()).toContain("Failed");
    const screenshot = page.locator("img:visible").first();
    await screenshot.scrollIntoViewIfNeeded();
    await expect.poll(() => screenshot.evaluate((image) => image.naturalWidth), { timeout: 60_000 }).toBe(1280);
  });
});

test("the harmless pull request ends Passed, and its namespace goes", async () => {
  const run = await runPull(2);
  const status = await run.finished();
  expect(status, status.message).toMatchObject({ verdict: "Passed", findingCounts: { blocking: 0 } });
  expect(conditionIn(status, "Ready")?.status).toBe("True");

  await run.waitFor("condition=Published");
  expect(installation.github.comments("acme/store", 2)).toMatchObject([{ body: expect.stringContaining("Passed") }]);
  expect(statusesOf(2)).toEqual(["trialrun pending", "trialrun success"]);
  expect(await sandboxesLeftBy(run)).toEqual([]);
  expect(installation.github.violations).toEqual([]);
});
