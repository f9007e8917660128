import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { get } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { Octokit } from "@octokit/rest";
import { afterEach, beforeEach, describe, expect, test } from "vitest";
import { findOperation } from "./api-description.ts";
import { replyProblems } from "./conformance.ts";
import { git } from "./git.ts";
import { type GitHub, startGitHub } from "./github.ts";

const token = "ghp_standin";
const store = { owner: "acme", repo: "store" };
const issue = { ...store, issue_number: 7 };
const branch = `fix/größe-$(true);'a'&"b"|#100%-${"long".repeat(40)}`;
const silence = { debug() {}, info() {}, warn() {}, error() {} };

let scratch: string;
let source: string;
let github: GitHub;
let octokit: Octokit;
let baseSha: string;
let headSha: string;

beforeEach(async () => {
  scratch = await mkdtemp(join(tmpdir(), "github-test-"));
  source = join(scratch, "source");
  await git(scratch, "init", "--initial-branch=main", "source");
  baseSha = await commit("first");
  await git(source, "switch", "--create", branch);
  headSha = await commit("second");

  github = await startGitHub({ token });
  octokit = new Octokit({ baseUrl: github.apiUrl, auth: token, log: silence });
  await github.addRepository("acme/store", source);
  await github.openPullRequest("acme/store", { number: 7, head: branch, base: "main", title: "Resize" });
});

afterEach(async () => {
  await github.close();
  await rm(scratch, { recursive: true });
  expect(github.violations).toEqual([]);
});

async function commit(text: string): Promise<string> {
  await writeFile(join(source, "file.txt"), `${text}\n`);
  await git(source, "add", "file.txt");
  await git(source, "-c", "user.name=Ada", "-c", "user.email=ada@example.com", "commit", "--message", text);
  return git(source, "rev-parse", "HEAD");
}

function remote(path = "acme/store.git", password = token): string {
  return `${github.url.replace("//", `//x-access-token:${password}@`)}/${path}`;
}

function expectViolations(...problems: string[]): void {
  expect(github.violations.splice(0)).toEqual(problems.map((problem) => expect.stringContaining(problem)));
}

async function expectRefusal(call: Promise<unknown>, status: number, problem: string): Promise<void> {
  await expect(call).rejects.toMatchObject({ status });
  expectViolations(problem);
}

describe("git", () => {
  test.each(["acme/store", "Acme/Store.git"])("clones %s with protocol v2", async (path) => {
    await git(scratch, "clone", remote(path), "clone");
    expect(await git(join(scratch, "clone"), "rev-parse", "HEAD", `origin/${branch}`)).toBe(`${baseSha}\n${headSha}`);
    expect(github.requests.at(-1)).toMatchObject({ kind: "git", headers: { "git-protocol": "version=2" } });
  });

  test.each([0, 2])("fetches a commit that is no ref's tip, with protocol v%i", async (version) => {
    await commit("third");
    await github.push("acme/store", source, branch);
    await git(scratch, "init", "--bare");
    await git(scratch, "-c", `protocol.version=${version}`, "fetch", "--depth=1", remote(), headSha);
    expect(await git(scratch, "show", "FETCH_HEAD:file.txt")).toBe("second");
  });

  test("does not have a commit that was never pushed", async () => {
    const unpushed = await commit("third");
    await git(scratch, "init", "--bare");
    await expect(git(scratch, "fetch", remote(), unpushed)).rejects.toThrow("not our ref");
    expectViolations("not our ref");
  });

  test("reads a gzipped request", async () => {
    const response = await fetch(`${github.url}/acme/store/git-upload-pack`, {
      method: "POST",
      headers: {
        authorization: `Basic ${btoa(`anyone:${token}`)}`,
        "content-type": "application/x-git-upload-pack-request",
        "content-encoding": "gzip",
        "git-protocol": "version=2",
      },
      body: new Uint8Array(gzipSync("0014command=ls-refs\n0000")),
    });
    expect(response.headers.get("content-type")).toBe("application/x-git-upload-pack-result");
    expect(await response.text()).toContain(`${headSha} refs/pull/7/head`);
  });

  test("a forced push moves the branch and the pull request", async () => {
    await git(source, "reset", "--hard", "main");
    const rewritten = await commit("rewritten");
    expect(await github.push("acme/store", source, branch)).toBe(rewritten);
    const refs = await git(scratch, "ls-remote", remote());
    expect(refs).toContain(`${rewritten}\trefs/heads/${branch}`);
    expect(refs).toContain(`${rewritten}\trefs/pull/7/head`);
    expect((await octokit.pulls.get({ ...store, pull_number: 7 })).data.head.sha).toBe(rewritten);
  });

  test("refuses strangers, unknown repositories and pushes", async () => {
    expect((await fetch(`${github.url}/acme/store/info/refs?service=git-upload-pack`)).status).toBe(401);
    await expect(git(scratch, "ls-remote", remote("acme/store", "wrong"))).rejects.toThrow("Authentication failed");
    await expect(git(scratch, "ls-remote", remote("acme/other"))).rejects.toThrow("not found");
    await expect(git(source, "push", remote(), "HEAD:refs/heads/new")).rejects.toThrow("403");
    expectViolations("bad token", "no such repository", "read-only");
  });
});

describe("REST", () => {
  test("describes the user, the repository and the pull request", async () => {
    expect((await octokit.users.getAuthenticated()).data.login).toBe(github.login);
    expect((await octokit.repos.get(store)).data).toMatchObject({
      default_branch: "main",
      clone_url: `${github.url}/acme/store.git`,
    });
    expect((await octokit.pulls.get({ ...store, pull_number: 7 })).data).toMatchObject({
      title: "Resize",
      head: { ref: branch, sha: headSha },
      base: { ref: "main", sha: baseSha },
      commits: 1,
      changed_files: 1,
      additions: 1,
      deletions: 1,
    });
  });

  test("resolves refs to commits", async () => {
    for (const ref of [branch, `heads/${branch}`, "refs/pull/7/head", headSha, headSha.slice(0, 8)]) {
      const { data } = await octokit.repos.getCommit({ ...store, ref });
      expect(data).toMatchObject({ sha: headSha, parents: [{ sha: baseSha }], commit: { message: "second" } });
    }
    expect((await octokit.request("GET /repos/acme/store/commits/heads/main")).data.sha).toBe(baseSha);
    expect((await octokit.repos.getCommit({ ...store, ref: "main", mediaType: { format: "sha" } })).data).toBe(baseSha);
  });

  test("creates and updates a comment", async () => {
    const { data } = await octokit.issues.createComment({ ...issue, body: "Running" });
    await octokit.issues.updateComment({ ...store, comment_id: Number(data.id), body: "Passed" });
    expect(github.comments("acme/store", 7)).toMatchObject([{ id: data.id, author: github.login, body: "Passed" }]);
    expect(github.requests.at(-1)).toMatchObject({ method: "PATCH", body: { body: "Passed" }, status: 200 });
  });

  test("lists comments in pages", async () => {
    const bodies = Array.from({ length: 105 }, (_, index) => `Comment ${index}`);
    for (const body of bodies) github.addComment("acme/store", 7, { author: "linter[bot]", body });
    const comments = await octokit.paginate(octokit.issues.listComments, issue);
    expect(comments.map(({ body }) => body)).toEqual(bodies);
    expect(github.requests).toHaveLength(4);
    expect((await octokit.issues.listComments({ ...issue, since: "2999-01-01T00:00:00Z" })).data).toEqual([]);
    expect((await octokit.issues.listComments({ ...issue, per_page: 101 })).data).toHaveLength(100);
    expectViolations("per_page is over 100");
  });

  test("creates statuses and lists the newest first", async () => {
    await octokit.repos.createCommitStatus({ ...store, sha: headSha, state: "pending" });
    await octokit.repos.createCommitStatus({ ...store, sha: headSha, state: "success", context: "trialrun" });
    const { data } = await octokit.repos.listCommitStatusesForRef({ ...store, ref: branch });
    expect(data).toMatchObject([{ context: "trialrun" }, { context: "default" }]);
    expect(github.statuses("acme/store", headSha)).toMatchObject([{ state: "pending" }, { state: "success" }]);
    expect(github.statuses("acme/store", baseSha)).toEqual([]);
  });

  test("fails matching requests on demand, without acting on them", async () => {
    github.failNext("POST /repos/acme/store/issues", 502, { times: 2 });
    const post = () => octokit.issues.createComment({ ...issue, body: "Hello" });
    await octokit.issues.listComments(issue);
    await expect(post()).rejects.toMatchObject({ status: 502 });
    await expect(post()).rejects.toMatchObject({ status: 502 });
    await post();
    expect(github.comments("acme/store", 7)).toHaveLength(1);

    github.failNext(/info\/refs$/, 503);
    await expect(git(scratch, "ls-remote", remote())).rejects.toThrow("503");
  });
});

describe("strictness", () => {
  test("limits the length of comments and status descriptions", async () => {
    const { data } = await octokit.issues.createComment({ ...issue, body: "é".repeat(65_536) });
    const body = "x".repeat(65_537);
    await expectRefusal(octokit.issues.createComment({ ...issue, body }), 422, "too long");
    await expectRefusal(octokit.issues.updateComment({ ...store, comment_id: Number(data.id), body }), 422, "too long");
    await expectRefusal(octokit.issues.createComment({ ...issue, body: " " }), 422, "blank");

    const describedAs = (description: string) =>
      octokit.repos.createCommitStatus({ ...store, sha: headSha, state: "success", description });
    await describedAs("x".repeat(140));
    await expectRefusal(describedAs("x".repeat(141)), 422, "too long");
  });

  test("limits the statuses of one SHA and context", async () => {
    const post = (context: string) =>
      octokit.repos.createCommitStatus({ ...store, sha: headSha, state: "pending", context });
    for (let count = 0; count < 1000; count++) await post("trialrun");
    await expectRefusal(post("Trialrun"), 422, "maximum number of statuses");
    await post("other");
  });

  test("wants the token and a User-Agent", async () => {
    const client = (auth?: string) => new Octokit({ baseUrl: github.apiUrl, auth, log: silence });
    await expectRefusal(client("wrong").repos.get(store), 401, "bad token");
    await expectRefusal(client().repos.get(store), 404, "no token");
    await expectRefusal(client().users.getAuthenticated(), 401, "no token");
    const status = await new Promise((resolve) => {
      get(`${github.apiUrl}/user`, { headers: { authorization: `Bearer ${token}` } }, (response) =>
        resolve(response.resume().statusCode),
      );
    });
    expect(status).toBe(403);
    expectViolations("no User-Agent");
  });

  test("refuses unknown things", async () => {
    await expectRefusal(octokit.repos.get({ ...store, repo: "other" }), 404, "no such repository");
    await expectRefusal(octokit.pulls.get({ ...store, pull_number: 8 }), 404, "no such pull request");
    await expectRefusal(
      octokit.issues.updateComment({ ...store, comment_id: 1, body: "x" }),
      404,
      "nothing has the id 1",
    );
    for (const ref of ["missing", "--all", "^main", "a\0b"]) {
      await expectRefusal(octokit.repos.getCommit({ ...store, ref }), 422, "No commit found");
    }
    for (const sha of ["0".repeat(40), "main", headSha.slice(0, 8)]) {
      await expectRefusal(octokit.repos.createCommitStatus({ ...store, sha, state: "error" }), 422, "No commit found");
    }
  });

  test("refuses what is outside the description or not served", async () => {
    const statuses: string = `POST /repos/acme/store/statuses/${headSha}`;
    await expectRefusal(octokit.request("GET /repos/acme/store/nonsense"), 404, "not in GitHub's API description");
    await expectRefusal(octokit.request("GET /repos/acme/store/pulls/seven"), 404, "pull_number must be integer");
    await expectRefusal(octokit.repos.listTags(store), 404, "does not serve repos/list-tags");
    await expectRefusal(octokit.pulls.get({ ...store, pull_number: 7, mediaType: { format: "diff" } }), 406, "diff");
    await expectRefusal(octokit.issues.listComments({ ...issue, since: "yesterday" }), 422, "since must match");
    await expectRefusal(octokit.request(statuses, { state: "passed" }), 422, "body/state");
    await expectRefusal(octokit.request(statuses, { data: "{" }), 400, "not JSON");
  });

  test("records the fields that GitHub would silently ignore", async () => {
    await octokit.issues.listComments({ ...issue, sort: "updated" });
    await octokit.repos.createCommitStatus({ ...store, sha: headSha, state: "success", targetUrl: "misspelt" });
    expectViolations("query parameter sort", "body/targetUrl");
  });

  test("would notice a reply of its own that departs from the description", async () => {
    const { data } = await octokit.pulls.get({ ...store, pull_number: 7 });
    const { operation } = findOperation("GET", "/repos/acme/store/pulls/7") ?? expect.unreachable();
    const json = { ...data, head: { ...data.head, sha: null } };
    expect(replyProblems(operation, { status: 200, json })).toEqual(["reply/head/sha must be string"]);
    expect(replyProblems(operation, { status: 201, json: data })).toEqual(["status 201 is not described"]);
  });
});
