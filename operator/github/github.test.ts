import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import type { RunSpec, RunStatus } from "../../crds/pull-request-run.ts";
import { Redactor } from "../../lib/redact.ts";
import { git as runGit } from "../../test/support/github/git.ts";
import { type GitHub, startGitHub } from "../../test/support/github/github.ts";
import { ensurePublished } from "../controller/publisher.ts";
import { Signer } from "../signer.ts";
import { Store } from "../store/store.ts";
import { failedReport, someRun, someSettings } from "../test-support.ts";
import { GitHubApi } from "./api.ts";
import { Credentials } from "./credentials.ts";
import { GitRemote } from "./git-remote.ts";

const token = "ghp_0123456789abcdefghijklmnopqrstuvwxyz";
const awkwardBranch = "féature/$(id);'a'&b|`c`";

let dir: string;
let server: GitHub;
let repository: string;
let sha: string;
let credentials: Credentials;
let deps: Parameters<typeof ensurePublished>[1];

beforeAll(async () => {
  dir = await mkdtemp(join(tmpdir(), "trialrun-github-"));
  const git = (...args: string[]) => runGit(dir, "-c", "user.name=Test", "-c", "user.email=test@example.com", ...args);
  await git("init", "--initial-branch=main");
  await git("commit", "--allow-empty", "--message=First");
  await git("switch", "--create", awkwardBranch);
  await git("commit", "--allow-empty", "--message=Second");
  await git("tag", "--annotate", "--message=Release", "v1");
  sha = await git("rev-parse", "HEAD");

  server = await startGitHub({ token });
  await server.addRepository("acme/store", dir);
  repository = `${server.url}/acme/store`;
  const tokenFile = join(dir, "token");
  await writeFile(tokenFile, `${token}\n`);
  const settings = someSettings({ github: { url: server.url, apiUrl: server.apiUrl, tokenFile } });
  const [redactor, store] = [new Redactor(), new Store(join(dir, "data"))];
  credentials = new Credentials(settings.github, redactor);
  const github = new GitHubApi(settings.github, credentials);
  deps = { settings, redactor, store, signer: new Signer(await store.signingKey()), github };
});

afterAll(async () => {
  await server.close();
  await rm(dir, { recursive: true });
});

test("the token is for the configured host alone", async () => {
  expect(await credentials.tokenFor(repository)).toBe(token);
  for (const url of [
    "https://git.example/acme/store",
    "http://127.0.0.1:1/acme/store",
    repository.replace("http", "https"),
  ]) {
    expect(await credentials.tokenFor(url)).toBeUndefined();
  }
  await expect(deps.github.pullRequest("https://git.example/acme/store", 1)).rejects.toMatchObject({
    reason: "BadUsage",
  });
});

describe("refs", () => {
  test.for([awkwardBranch, `refs/heads/${awkwardBranch}`, "v1", "refs/tags/v1"])(
    "%s resolves to a commit",
    async (ref) => {
      expect(await new GitRemote(credentials).resolve(repository, ref)).toBe(sha);
    },
  );

  test("the end of a branch's name is not that branch", async () => {
    const resolving = new GitRemote(credentials).resolve(repository, awkwardBranch.replace("féature/", ""));
    await expect(resolving).rejects.toMatchObject({ reason: "CommitNotFound" });
  });

  test("an outage is not taken for a missing repository", async () => {
    server.failNext("info/refs", 503);
    await expect(new GitRemote(credentials).assertReadable(repository)).rejects.not.toHaveProperty("reason");
  });
});

describe("publishing", () => {
  let lastNumber = 0;

  async function newPullRequest(spec: Partial<RunSpec> = {}) {
    const number = ++lastNumber;
    await server.openPullRequest("acme/store", { number, head: awkwardBranch, base: "main", title: "Change" });
    const files = deps.store.attempt({ uid: `run-${number}`, attempt: 1 });
    await files.create();
    await files.report.write({ ...failedReport(), summary: "The cart empties. ".repeat(20) });
    const publish = (status: Partial<RunStatus> = {}, using = deps) => {
      const run = someRun(
        { repository, pullRequest: number, ...spec },
        { observedGeneration: 1, attempt: 1, headSha: sha, ...status },
      );
      return ensurePublished({ ...run, metadata: { ...run.metadata, uid: `run-${number}` } }, using);
    };
    return { number, files, publish, comments: () => server.comments("acme/store", number) };
  }
  const failed = { verdict: "Failed", reason: "BlockingFindings" } as const;
  const lastStatus = () => server.statuses("acme/store", sha).at(-1);

  test("one comment goes from pending to the verdict, and a repeat asks GitHub nothing", async () => {
    const { publish, comments } = await newPullRequest();
    await publish();
    const [pending] = comments();
    expect(lastStatus()).toMatchObject({ context: "trialrun", state: "pending" });
    await publish(failed);
    expect(comments()).toMatchObject([{ id: pending?.id, body: expect.stringContaining("Save address") }]);
    expect(comments()[0]?.body).not.toContain("/evidence/");
    expect(lastStatus()).toMatchObject({ context: "trialrun", state: "failure", targetUrl: null });

    const requests = server.requests.length;
    await publish(failed);
    expect(server.requests).toHaveLength(requests);
    expect(server.violations).toEqual([]);
  });

  test("our comment is found past the first page, and an imitation of it is left alone", async () => {
    const { number, publish, comments } = await newPullRequest();
    const imitation = { author: "mallory", body: "<!-- trialrun -->\nPassed" };
    for (let count = 0; count < 120; count++) server.addComment("acme/store", number, imitation);
    await publish();
    await publish(failed);
    expect(comments().filter(({ body }) => body !== imitation.body)).toMatchObject([{ author: server.login }]);
  });

  test("after an outage between the comment and the status, there is still one comment", async () => {
    const { files, publish, comments } = await newPullRequest();
    server.failNext("/statuses/", 502);
    await expect(publish(failed)).rejects.toThrow();
    expect(await files.publication.read()).toMatchObject({ failure: { willRetry: true } });
    await publish(failed);
    expect(await files.publication.read()).toEqual({ stage: "verdict" });
    expect(comments()).toHaveLength(1);
  });

  test("what GitHub refuses for good is recorded and not tried again", async () => {
    const { files, publish } = await newPullRequest();
    server.failNext("/statuses/", 422);
    await publish(failed);
    expect(await files.publication.read()).toMatchObject({ failure: { willRetry: false } });
  });

  test.for([{ base: "main" }, { config: { workflows: [] } }])(
    "a run with %j never posts the required context",
    async (spec) => {
      const { publish, comments } = await newPullRequest(spec);
      await publish(failed);
      expect(lastStatus()?.context).toBe("trialrun/custom");
      expect(comments()[0]?.body).toMatch(/^<!-- trialrun\/custom -->/);
    },
  );

  test("with a public URL, the comment and the status link to the evidence", async () => {
    const { publish, comments } = await newPullRequest();
    await publish(failed, {
      ...deps,
      settings: { ...deps.settings, evidence: { publicUrl: "https://evidence.example/" } },
    });
    expect(lastStatus()?.targetUrl).toMatch(/^https:\/\/evidence\.example\/evidence\/.*\/index\.html$/);
    expect(comments()[0]?.body).toContain(lastStatus()?.targetUrl);
  });

  test("nothing is posted without a pull request, or while status is about an older spec", async () => {
    const requests = server.requests.length;
    await (await newPullRequest({ pullRequest: undefined })).publish(failed);
    await (await newPullRequest()).publish({ ...failed, observedGeneration: 0 });
    expect(server.requests).toHaveLength(requests);
  });
});
