import { Readable } from "node:stream";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { rerunAnnotation } from "../../crds/pull-request-run.ts";
import { emptyReport, type Report } from "../../crds/report.ts";
import { git } from "../../test/support/github/git.ts";
import { setUpGitHub } from "../../test/support/github-setup.ts";
import { letAppWriteContents, openTestPull } from "../../test/support/test-pull.ts";
import { runPageUrl } from "../server/links.ts";
import { someSignOn } from "../sign-on/test-support/settings.ts";
import { failedReport, someFinding } from "../test-support.ts";
import { openReproductions } from "./history.ts";
import { threadKey } from "./thread.ts";

let setup: Awaited<ReturnType<typeof setUpGitHub>>;
beforeAll(async () => {
  setup = await setUpGitHub();
});
afterEach(() => expect(setup.server.violations.splice(0)).toEqual([]));
afterAll(() => setup.close());

const passed = emptyReport("NothingBroke", "Nothing broke.");
const at = (file: string, line: number, id = "0123456789") =>
  someFinding({ id, location: { file, line, method: "stack" } });
const newPull = (auth: "token" | "app", settings = {}, files?: Record<string, string>) =>
  openTestPull(setup, auth, settings, files);

describe("with a token", () => {
  test("one comment and one status go from pending to the verdict, and a repeat asks GitHub nothing", async () => {
    const { runOf, finish, publish, comments, statuses } = await newPull("token");
    const run = await runOf();
    await publish(run);
    const [pending] = comments();
    await publish(await finish(run, { ...failedReport(), summary: "The cart 🛒 empties. ".repeat(20) }));
    expect(comments()).toMatchObject([{ id: pending?.id, body: expect.stringContaining("Save address") }]);
    expect(comments()[0]?.body).not.toContain("](");
    expect(statuses()).toMatchObject([
      { state: "pending" },
      { context: "trialrun", state: "failure", targetUrl: null },
    ]);
    const asked = setup.server.requests.length;
    await publish(run);
    expect(setup.server.requests).toHaveLength(asked);
  });

  test.for([{ base: "main" }, { config: { workflows: [] } }])(
    "a run with %j never posts the required context",
    async (spec) => {
      const { runOf, publish, comments, statuses } = await newPull("token");
      await publish(await runOf(passed, {}, spec));
      expect(statuses()).toMatchObject([{ context: "trialrun/custom" }]);
      expect(comments()[0]?.body).toMatch(/^<!-- trialrun\/custom -->/);
    },
  );

  test("what GitHub refuses for good is recorded and not tried again", async () => {
    const { runOf, publish, filesOf } = await newPull("token");
    const run = await runOf(passed);
    setup.server.failNext(/^POST .*\/statuses\//, 422);
    await publish(run);
    const asked = setup.server.requests.length;
    await publish(run);
    expect(await filesOf(run).publication.read()).toMatchObject({ failure: { willRetry: false } });
    expect(setup.server.requests).toHaveLength(asked);
  });

  test("nothing is posted while status is about an older spec", async () => {
    const { runOf, publish, comments } = await newPull("token");
    await publish(await runOf(passed, { observedGeneration: 0 }));
    expect(comments()).toEqual([]);
  });
});

test.for([
  ["NothingBroke", {}, "success"],
  ["NothingChanged", {}, "skipped"],
  ["BlockingFindings", {}, "failure"],
  ["NeitherSideStarts", {}, "action_required"],
  ["SandboxLost", {}, "action_required"],
  ["TimedOut", {}, "timed_out"],
  ["BlockingFindings", { advisory: true }, "neutral"],
  ["HeadConfigInvalid", { dismissed: [{ id: "0123456789", by: "ada", reason: "Meant" }] }, "failure"],
] as const)("%s with %j concludes the check run as %s", async ([reason, status, conclusion]) => {
  const { runOf, publish, checks } = await newPull("app");
  await publish(await runOf(emptyReport(reason, "Because."), status));
  expect(checks()).toMatchObject([{ name: "trialrun", conclusion, actions: [{ identifier: "rerun" }] }]);
});

test("one comment and one check go from the queue to running, link the run's page, and ignore a move in the queue", async () => {
  const settings = { evidence: { publicUrl: "https://evidence.example" } };
  const { deps, runOf, publish, checks, comments } = await newPull("app", settings);
  const run = await runOf(undefined, { phase: "Pending" });
  const pageUrl = runPageUrl(deps, run.metadata.uid);
  const saying = (text: string) => [{ body: expect.stringMatching(`${text}[^]*\\[Follow the run]\\(${pageUrl}\\)`) }];
  await publish(run);
  expect(comments()).toEqual([]);

  run.status.queuePosition = 2;
  await publish(run);
  expect(comments()).toMatchObject(saying("when a sandbox is free"));
  expect(checks()).toMatchObject([{ status: "queued", detailsUrl: pageUrl }]);

  const asked = setup.server.requests.length;
  run.status.queuePosition = 1;
  await publish(run);
  expect(setup.server.requests).toHaveLength(asked);

  Object.assign(run.status, { phase: "Provisioning", queuePosition: undefined });
  await publish(run);
  expect(comments()).toMatchObject(saying("is running"));
  expect(checks()).toMatchObject([{ status: "in_progress", detailsUrl: pageUrl }]);
});

test("dismissing every blocking finding lets the check pass, and the comment says who did and why", async () => {
  const { runOf, publish, checks, comments } = await newPull("app");
  const run = await runOf(failedReport([at("cart.js", 5), at("cart.js", 6, "aaaaaaaaaa")]));
  const conclusions = [];
  for (const id of ["0123456789", "aaaaaaaaaa"]) {
    run.status.dismissed = [...(run.status.dismissed ?? []), { id, by: "ada", reason: "Meant, @all" }];
    await publish(run);
    conclusions.push(checks().map(({ conclusion }) => conclusion));
  }
  expect(conclusions).toEqual([["failure"], ["neutral"]]);
  expect(comments()[0]?.body).toMatch(/Failed \(findings dismissed\).*Dismissed by `ada`: Meant, @\u2060all/s);
});

describe("a finding", () => {
  test.for([
    ["read", false],
    ["write", true],
  ] as const)(
    "is new, still open, fixed and back, in one line comment, with contents: %s",
    async ([contents, isResolved]) => {
      if (contents === "write") letAppWriteContents(setup);
      const { deps, thread, pull, runOf, publish, push, comments, filesOf } = await newPull("app");
      const open = async () => openReproductions((await deps.store.threads.read(threadKey(thread))).findings);
      const next = async (report: Report) => {
        await push();
        const run = await runOf(report);
        await filesOf(run).evidence.add(someFinding().reproduction, Readable.from([Buffer.from("version: 1")]), 1000);
        await publish(run);
        return comments()[0]?.body;
      };
      const broken = failedReport([at("cart.js", 5)]);

      expect(await next(broken)).toContain("#### New: The cart empties");
      expect(await next(broken)).toContain("#### Still open: The cart empties");
      expect(await next({ ...passed, rechecked: [{ id: "0123456789", result: "blocked" }] })).toContain(
        "replay was blocked",
      );
      expect([pull.lineComments, await open()]).toMatchObject([[{ line: 5, isResolved: false }], ["version: 1"]]);
      expect(await next({ ...passed, rechecked: [{ id: "0123456789", result: "passed" }] })).toContain("**1 fixed**");
      expect([pull.lineComments, await open()]).toMatchObject([
        [{ isResolved, body: expect.stringContaining("Fixed in") }],
        [],
      ]);
      expect(await next(broken)).toContain("#### New: The cart empties");
      expect(pull.lineComments).toMatchObject([{ isResolved: false, body: expect.stringContaining("Expected") }]);
    },
  );

  test("outside the diff is in the comment and the check, and costs the others no line comment", async () => {
    const { pull, runOf, publish, checks, comments } = await newPull("app");
    await publish(
      await runOf(failedReport([at("cart.js", 30, "aaaaaaaaaa"), at("other.js", 1, "bbbbbbbbbb"), at("cart.js", 8)])),
    );
    expect(pull.lineComments).toMatchObject([{ path: "cart.js", line: 8 }]);
    expect(checks()).toMatchObject([{ annotations: [{ start_line: 30 }, { path: "other.js" }, { start_line: 8 }] }]);
    expect(comments()[0]?.body).toMatch(/cart\.js:30.*other\.js:1/s);
  });

  test("in the last of 3000 files gets its line comment, and one past GitHub's list does without", async () => {
    const files = Object.fromEntries(
      Array.from({ length: 3001 }, (_, index) => [`many/${10_000 + index}.js`, `${index}\n`]),
    );
    const { pull, runOf, publish, checks } = await newPull("app", {}, files);
    await publish(await runOf(failedReport([at("many/12999.js", 1), at("many/13000.js", 1, "aaaaaaaaaa")])));
    expect(pull.lineComments).toMatchObject([{ path: "many/12999.js" }]);
    expect(checks()).toMatchObject([{ conclusion: "failure", annotations: [{}, {}] }]);
  });
});

test.for(["&", "語"])("a report past every size limit, full of %s, is posted", async (filler) => {
  const { runOf, publish, checks, comments } = await newPull("app");
  const text = filler.repeat(1000);
  const findings = Array.from({ length: 200 }, (_, index) => ({
    ...at("cart.js", 5, String(1e9 + index)),
    ...{ title: text, expected: text, actual: text, log: text },
  }));
  await publish(await runOf({ ...failedReport(findings), summary: text }));
  expect(comments()).toMatchObject([{ body: expect.stringMatching(/more findings did not fit/) }]);
  expect(checks()).toMatchObject([{ conclusion: "failure" }]);
});

test("our comment is found behind 300 others, and imitations are left alone and logged", async () => {
  const { deps, number, runOf, finish, publish, comments } = await newPull("app");
  const imitation = { author: "mallory", body: "<!-- trialrun -->\nPassed" };
  setup.server.addComment("acme/store", number, imitation);
  for (let count = 1; count < 300; count++)
    setup.server.addComment("acme/store", number, { author: "ada", body: "Hm" });
  const run = await runOf();
  await publish(run);
  await publish(await finish(run, failedReport()));
  expect(comments().filter(({ author }) => author !== "ada")).toMatchObject([
    imitation,
    { author: "trialrun[bot]", body: expect.stringContaining("Failed") },
  ]);
  expect(deps.entries).toContainEqual(
    expect.objectContaining({ author: "mallory", msg: expect.stringContaining("imitates") }),
  );
});

test.for([
  ["502 after the comment was written", /^POST .*\/comments$/, 502, { afterActing: true }],
  ["502 after the check was written", /^POST .*\/check-runs$/, 502, { afterActing: true }],
  ["502 after the review was written", /^POST .*\/reviews$/, 502, { afterActing: true }],
  ["502 after the deployment was written", /^POST .*\/deployments$/, 502, { afterActing: true }],
  ["403 with retry-after", /^POST .*\/comments$/, 403, { headers: { "retry-after": "30" } }],
  ["429 with retry-after", /^POST .*\/check-runs$/, 429, { headers: { "retry-after": "30" } }],
] as const)("after a %s and an expired token, everything is there once", async ([, route, status, options]) => {
  const { deps, number, pull, runOf, publish, filesOf, checks, comments } = await newPull("app");
  const run = await runOf(failedReport([at("cart.js", 5)]), { previewUrl: "https://one.previews.example/" });
  setup.server.failNext(route, status, options);
  await expect(publish(run)).rejects.toThrow();
  expect(await filesOf(run).publication.read()).toMatchObject({ failure: { willRetry: true } });
  deps.clock.aheadMs = 31_000;
  setup.server.accounts.expireTokens();
  await publish(run);
  expect((await filesOf(run).publication.read())?.failure).toBeUndefined();
  expect([comments(), checks(), pull.lineComments, deploymentsOf(number)]).toMatchObject([
    [{ body: expect.stringContaining("The cart empties") }],
    [{ conclusion: "failure", annotations: [{}] }],
    [{}],
    [{ statuses: [{ state: "success" }] }],
  ]);
});

const deploymentsOf = (number: number) =>
  setup.server.repository("acme/store").deployments.filter(({ environment }) => environment === `trialrun/${number}`);

describe("the newest head wins", () => {
  test("a verdict that comes after a push is withheld, and its check is closed", async () => {
    const { runOf, finish, publish, push, filesOf, checks, comments } = await newPull("app");
    const old = await runOf();
    await publish(old);
    await push();
    const latest = await runOf(passed);
    await publish(latest, old);
    await publish(await finish(old, failedReport()), latest);
    expect(await filesOf(old).publication.read()).toMatchObject({ withheld: { reason: "Superseded" } });
    expect([checks(old.status.headSha), checks()]).toMatchObject([
      [{ conclusion: "cancelled" }],
      [{ conclusion: "success" }],
    ]);
    expect(comments()).toMatchObject([{ body: expect.stringContaining("Passed") }]);
  });

  test("a verdict against a base that has been changed is withheld, and its run starts again", async () => {
    const { deps, runOf, publish, checks } = await newPull("app");
    const run = await runOf(passed, { baseRef: "former" });
    await publish(run);
    expect([checks(), deps.restart.mock.calls]).toEqual([[], [[run]]]);
  });

  test("two runs of one commit report once, until the other is run again on purpose", async () => {
    const { runOf, finish, publish, filesOf, checks, comments } = await newPull("app");
    const [first, second] = [
      await runOf(undefined, { startTime: "2026-01-01T00:00:00Z" }),
      await runOf(failedReport()),
    ];
    await publish(second, first);
    await publish(second, await finish(first, passed));
    expect(await filesOf(second).publication.read()).toMatchObject({ withheld: { reason: "Duplicate" } });
    expect(checks()).toMatchObject([{ conclusion: "success" }]);
    const again = await runOf(failedReport());
    again.metadata.annotations = { [rerunAnnotation]: "1" };
    await publish(first, again);
    expect([checks(), comments()]).toMatchObject([[{}, { conclusion: "failure" }], [{}]]);
  });

  test("when the run that reports is deleted, its duplicate takes over", async () => {
    const { runOf, publish, checks } = await newPull("app");
    const [first, second] = [await runOf(undefined, { startTime: "2026-01-01T00:00:00Z" }), await runOf(passed)];
    await publish(first, second);
    await publish(second);
    expect(checks()).toMatchObject([{ conclusion: "success" }]);
  });

  test("a verdict stays when its run goes before its line comment is posted", async () => {
    const { runOf, publish, comments } = await newPull("app");
    setup.server.failNext(/^POST .*\/reviews$/, 502);
    await expect(publish(await runOf(failedReport([at("cart.js", 5)])))).rejects.toThrow("502");
    await publish();
    expect(comments()[0]?.body).toContain("Failed");
  });

  test("a status that an earlier release left pending is closed when its run goes", async () => {
    const { runOf, publish, filesOf, statuses, deps, thread, pull } = await newPull("token");
    const run = await runOf();
    const { client, name } = deps.github.remote(thread.repository);
    await client.rest.repos.createCommitStatus({ ...name, sha: pull.headSha, context: "trialrun", state: "pending" });
    await filesOf(run).publication.write({ stage: "pending" });
    await publish(run);
    await publish();
    expect(statuses().at(-1)?.state).toBe("error");
  });

  test("a run that is gone leaves no check open", async () => {
    const { runOf, publish, checks, comments } = await newPull("app");
    await publish(await runOf());
    await publish();
    expect([checks(), comments()]).toMatchObject([
      [{ conclusion: "cancelled" }],
      [{ body: expect.stringContaining("no verdict") }],
    ]);
  });
});

test("a private preview is a deployment without its key, which ends with the run", async () => {
  const { number, runOf, publish, comments } = await newPull("app");
  await publish(await runOf(passed, { previewUrl: "https://one.previews.example/?trialrun-key=secret" }));
  await publish();
  expect(deploymentsOf(number)).toMatchObject([
    { statuses: [{ state: "success", url: "https://one.previews.example/" }, { state: "inactive" }] },
  ]);
  expect(JSON.stringify([comments(), deploymentsOf(number)])).not.toContain("secret");
});

test("with sign-on, the comment links the preview, and shows no picture that GitHub would have to fetch", async () => {
  const changes = { evidence: { publicUrl: "https://evidence.example" }, signOn: someSignOn() };
  const { runOf, publish, comments } = await newPull("token", changes);
  const finding = someFinding({ evidence: [{ kind: "screenshot", side: "head", path: "head.png" }] });
  await publish(await runOf(failedReport([finding]), { previewUrl: "https://one.previews.example/?trialrun-key=old" }));
  expect(comments()[0]?.body).toContain("[Open the preview](https://one.previews.example/)");
  expect(comments()[0]?.body).not.toContain("![");
});

describe("a screenshot", () => {
  const png = Buffer.from("89504e470d0a1a0a00", "hex");
  async function commentWith(evidence: object, { content = png, ownCommits = true } = {}) {
    const { runOf, publish, filesOf, comments, statuses } = await newPull("token", { evidence });
    const finding = someFinding({ evidence: [{ kind: "screenshot", side: "head", path: "head.png" }] });
    const run = await runOf(failedReport([finding]), { ownCommits });
    await filesOf(run).evidence.add("head.png", Readable.from([content]), 1000);
    await publish(run);
    expect(comments()).toMatchObject([{ body: expect.stringContaining("Your cart is empty") }]);
    return { image: /!\[.*?\]\((.*?)\)/.exec(comments()[0]?.body ?? "")?.[1], link: statuses()[0]?.targetUrl };
  }

  test("shows through a signed link, unless GitHub cannot fetch it", async () => {
    const publicUrl = "https://evidence.example/";
    const link = expect.stringMatching(/^https:\/\/evidence\.example\/evidence\/.*\/index\.html$/);
    expect(await commentWith({ publicUrl })).toEqual({
      image: expect.stringMatching(/\/[a-f0-9]{32}\/head\.png$/),
      link,
    });
    expect(await commentWith({ publicUrl, embed: false })).toEqual({ image: undefined, link });
  });

  test("is added to the evidence branch", async () => {
    const { gitDir } = setup.server.repository("acme/store");
    for (const commits of ["1", "2"]) {
      const { image = "" } = await commentWith({ branch: "evidence" });
      const [, commit, path] = /\/blob\/(\w+)\/(.+)\?raw=true$/.exec(image) ?? [];
      expect(await git(gitDir, "cat-file", "-s", `${commit}:${path}`)).toBe(String(png.length));
      expect(await git(gitDir, "rev-list", "--count", "evidence")).toBe(commits);
    }
  });

  test.for([
    ["is a fork's", "evidence", { ownCommits: false }],
    ["is no picture", "evidence", { content: Buffer.from("<script>") }],
    ["would go to a branch with code", "main", {}],
  ] as const)("that %s is not committed", async ([, branch, options]) => {
    expect((await commentWith({ branch }, options)).image).toBeUndefined();
  });
});
