import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { reportSchema } from "../../crds/report.ts";
import { kubectl } from "./harness/clients.ts";
import { deleteAllRuns, type Installation, install } from "./support/installation.ts";
import { fetchFromOperator } from "./support/operator.ts";
import { heldBuild, Run, runManifest, sandboxesLeftBy, sandboxesOf } from "./support/runs.ts";
import { addTinyApp, awkwardBranch } from "./support/tiny-app.ts";

let installation: Installation;
let tiny: { url: string; headSha: string };

beforeAll(async () => {
  installation = await install();
  tiny = await addTinyApp(installation);
});

afterAll(async () => {
  await deleteAllRuns();
  await installation.close();
});

describe("kubectl apply refuses", () => {
  test.for<[string, object, string]>([
    [
      "a run with nothing to compare",
      { pullRequest: undefined, head: "main" },
      "needs pullRequest, or both head and base",
    ],
    ["credentials in the URL", { repository: "https://ada:secret@git.example/a/b" }, "without credentials"],
    ["a URL that is not HTTP", { repository: "file:///etc" }, "must be an HTTP or HTTPS URL"],
    ["pull request 0", { pullRequest: 0 }, "greater than or equal to 1"],
    ["a ref that git would read as an option", { head: "--upload-pack=x" }, "must not start with a dash"],
    ["a ref with a line break", { base: "main\nx" }, "must be a branch, a tag or a full commit SHA"],
    ["a duration without a unit", { timeout: "20" }, "must be a duration from 1s to 24h"],
    ["a timeout of zero", { timeout: "0s" }, "must be a duration from 1s to 24h"],
    ["keeping a sandbox for a year", { keepFor: "8760h" }, "must be a duration from 0s to 168h"],
    ["a misspelt field", { keepfor: "1h" }, 'unknown field "spec.keepfor"'],
  ])("%s", async ([, change, complaint]) => {
    const manifest = runManifest("refused", { repository: tiny.url, pullRequest: 1, ...change });
    await expect(kubectl(["apply", "-f", "-"], { input: JSON.stringify(manifest) })).rejects.toThrow(complaint);
  });
});

describe("a run ends as Error, with no namespace ever made, for", () => {
  async function expectEarlyError(run: Run, reason: string, message: RegExp) {
    const status = await run.finished();
    expect(status).toMatchObject({ verdict: "Error", reason, message: expect.stringMatching(message) });
    expect(status.namespace).toBeUndefined();
    expect(await sandboxesOf(await run.get())).toEqual([]);
  }

  test("an unknown repository", async () => {
    const run = await Run.apply("no-repository", { repository: `${tiny.url}-gone`, pullRequest: 1 });
    await expectEarlyError(run, "RepositoryNotFound", /acme\/tiny-gone.*does not exist/);
  });

  test("an unknown pull request", async () => {
    const run = await Run.apply("no-pull", { repository: tiny.url, pullRequest: 99 });
    await expectEarlyError(run, "PullRequestNotFound", /no pull request 99/);
  });

  test("an unknown branch", async () => {
    const run = await Run.apply("no-branch", { repository: tiny.url, head: "nowhere", base: "main" });
    await expectEarlyError(run, "CommitNotFound", /no branch or tag "nowhere"/);
  });

  test("a namespace that policy does not name", async () => {
    const run = await Run.apply("trespasser", { repository: tiny.url, pullRequest: 1 }, "default");
    await expectEarlyError(run, "RepositoryNotAllowed", /Namespace default may not run/);
  });

  test("misspelt config keys, all told at once", async () => {
    const config = { services: { web: { strat: "node server.js" } }, workflow: [] };
    const run = await Run.apply("misspelt", { repository: tiny.url, pullRequest: 1, config });
    await expectEarlyError(run, "InvalidConfig", /^(?=.*strat.*start)(?=.*workflow\b.*workflows)/s);
  });
});

// Concurrent, because each mostly waits for pods to start and for a namespace to go.
describe.concurrent("a run leaves no namespace behind", () => {
  async function finish(name: string, spec: object) {
    const run = await Run.apply(name, { repository: tiny.url, head: "friendlier", base: "main", ...spec });
    const status = await run.finished();
    return { ...status, left: await sandboxesLeftBy(run) };
  }

  test("when the commit is unknown", async ({ expect }) => {
    const head = "0123456789".repeat(4);
    const message = expect.stringContaining(head.slice(0, 7));
    expect(await finish("no-commit", { head })).toMatchObject({ reason: "CommitNotFound", message, left: [] });
  });

  test("when the image is missing", async ({ expect }) => {
    const image = installation.cluster.images.missing;
    expect(await finish("no-image", { config: { services: { web: { image } } } })).toMatchObject({
      reason: "ImageNotFound",
      message: expect.stringContaining(`${image} could not be pulled`),
      attempt: 1,
      left: [],
    });
  });

  test("when policy forbids the image", async ({ expect }) => {
    const config = { services: { web: { image: "forbidden.invalid/app:1" } } };
    expect(await finish("forbidden-image", { config })).toMatchObject({ reason: "ImageNotAllowed", left: [] });
  });

  test("when a side has too little memory to start", async ({ expect }) => {
    const config = { services: { web: { resources: { memory: "10Mi" } } } };
    expect(await finish("starved", { config })).toMatchObject({ reason: "SideOutOfMemory", attempt: 1, left: [] });
  });

  test("when it times out", async ({ expect }) => {
    expect(await finish("slow", { config: heldBuild, timeout: "30s" })).toMatchObject({
      verdict: "Error",
      reason: "TimedOut",
      message: expect.stringContaining("spec.timeout (30s)"),
      left: [],
    });
  });

  test("when it has explored the app", async ({ expect }) => {
    const { verdict, reportUrl = "", left } = await finish("explored", { config: { timeouts: { explore: "1m" } } });
    const { ran } = reportSchema.parse(await (await fetchFromOperator(reportUrl)).json());
    expect({ verdict, left }).toEqual({ verdict: "Passed", left: [] });
    expect(ran.workflows).toContainEqual(expect.objectContaining({ name: "crawl the pages", head: "passed" }));
  });

  test("when its name is as long as can be, and its branch is long, non-ASCII and full of shell", async ({
    expect,
  }) => {
    expect(await finish("long.".repeat(50).concat("end"), { head: awkwardBranch })).toMatchObject({
      verdict: "Passed",
      headRef: awkwardBranch,
      headSha: tiny.headSha,
      left: [],
    });
  });
});
