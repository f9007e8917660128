import { readFile, writeFile } from "node:fs/promises";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { git } from "../../test/support/github/git.ts";
import { setUpGitHub, token } from "../../test/support/github-setup.ts";
import { signedClaim } from "./app.ts";
import { commentsOn } from "./comments.ts";
import { GitRemote } from "./git-remote.ts";
import { findPull, openPulls } from "./pulls.ts";

const awkwardBranch = "féature/$(id);'a'&b|`c`";

let setup: Awaited<ReturnType<typeof setUpGitHub>>;
let repository: string;
let sha: string;

beforeAll(async () => {
  setup = await setUpGitHub();
  ({ repository } = setup);
  ({ headSha: sha } = await setup.branches.openPull({}, { head: awkwardBranch }));
  const { gitDir } = setup.server.repository("acme/store");
  await git(
    gitDir,
    "-c",
    "user.name=Test",
    "-c",
    "user.email=a@example.com",
    "tag",
    "--annotate",
    "--message=Release",
    "v1",
    sha,
  );
});
afterAll(() => setup.close());

test.for(["token", "app"] as const)("the %s serves the configured host alone", async (auth) => {
  const { credentials, github } = setup.connect(auth);
  expect(await credentials.tokenFor(repository)).toMatch(auth === "token" ? token : /^ghs_/);
  for (const url of [
    "https://git.example/acme/store",
    "http://127.0.0.1:1/acme/store",
    repository.replace("http", "https"),
  ]) {
    expect(await credentials.tokenFor(url)).toBeUndefined();
  }
  expect(() => github.remote("https://git.example/acme/store")).toThrow(
    expect.objectContaining({ reason: "BadUsage" }),
  );
  const elsewhere = github.remote(repository).client.request("GET http://127.0.0.1:1/page/2");
  await expect(elsewhere).rejects.toThrow("GitHub pointed to http://127.0.0.1:1");
});

describe("an App", () => {
  test("mints one token, for that repository alone, and none where it is not installed", async () => {
    const { credentials, github, redactor } = setup.connect("app");
    const before = setup.server.requests.length;
    const tokens = await Promise.all([1, 2, 3].map(() => credentials.tokenFor(repository)));
    expect(new Set(tokens).size).toBe(1);
    expect(redactor.redact(`${tokens[0]}`)).toBe("[redacted]");
    const posts = setup.server.requests.slice(before).filter(({ method }) => method === "POST");
    expect(posts).toMatchObject([{ body: { repositories: ["store"] } }]);
    await expect(github.remote(`${setup.server.url}/other/store`).identity()).rejects.toThrow("not installed");
  });

  test("reads git with a new token once the old one has ended", async () => {
    const remote = new GitRemote(setup.connect("app").credentials);
    await remote.assertReadable(repository);
    setup.server.accounts.expireTokens();
    await remote.assertReadable(repository);
    expect(await remote.resolve(repository, "v1")).toBe(sha);
  });

  test("takes its key as people save it, and names the value when it is no key", async () => {
    const { keyFile } = setup;
    const pem = await readFile(keyFile, "utf8");
    onTestFinished(() => writeFile(keyFile, pem));
    for (const saved of [`\uFEFF${pem.replaceAll("\n", "\r\n")}`, pem.replaceAll("\n", "\\n")]) {
      await writeFile(keyFile, saved);
      expect(await setup.connect("app").github.remote(repository).identity()).toMatchObject({ login: "trialrun[bot]" });
    }
    await writeFile(keyFile, "a client secret");
    await expect(signedClaim({ id: "1", keyFile })).rejects.toThrow("github.app.keySecret");
  });
});

test("a pull request's description is its title and its text, of a bounded length", async () => {
  const { server, branches } = setup;
  const remote = setup.connect("token").github.remote(repository);
  const describedAs = async (body?: string) => {
    const { number } = await branches.openPull({}, { title: "Keep the cart", body });
    await server.editPullRequest("acme/store", number, { state: "closed" });
    return (await findPull(remote, number))?.description ?? "";
  };
  expect(await describedAs()).toBe("Keep the cart");
  expect(await describedAs("It was lost\r\non each save.\r\n")).toBe("Keep the cart\n\nIt was lost\non each save.");
  expect((await describedAs("long ".repeat(13_000))).length).toBeLessThan(8100);
});

test("a list that has not changed is answered with 304, page by page", async () => {
  const { server, branches } = setup;
  const { pulls } = server.repository("acme/store");
  const model = await branches.openPull();
  for (let number = 1000; number < 1100; number++) pulls.set(number, { ...model, number });
  const remote = setup.connect("token").github.remote(repository);
  const first = await openPulls(remote);
  expect(first).toHaveLength(102);
  expect(await openPulls(remote)).toEqual(first);
  expect(server.requests.slice(-2).map(({ status }) => status)).toEqual([304, 304]);
  await server.editPullRequest("acme/store", 1099, { state: "closed" });
  expect(await openPulls(remote)).toHaveLength(101);
});

test("a comment that starts a new page is seen", async () => {
  const remote = setup.connect("token").github.remote(repository);
  for (const total of [100, 101]) {
    while (setup.server.comments("acme/store", 1).length < total)
      setup.server.addComment("acme/store", 1, { author: "ada", body: "Hm" });
    expect(await commentsOn(remote, 1)).toHaveLength(total);
  }
});

test.for([
  [403, { "retry-after": "120" }],
  [429, { "retry-after": "120" }],
  [403, { "x-ratelimit-remaining": "0", "x-ratelimit-reset": "" }],
] as const)("after a %i with %j, nothing is asked until the time is up", async ([status, headers]) => {
  const { server } = setup;
  const { github, clock } = setup.connect("token");
  const reset = "x-ratelimit-reset" in headers && { "x-ratelimit-reset": String(Math.ceil(Date.now() / 1000) + 120) };
  server.failNext("/pulls/1", status, { headers: { ...headers, ...reset } });
  await expect(findPull(github.remote(repository), 1)).rejects.toMatchObject({ waitMs: expect.any(Number) });
  const asked = server.requests.length;
  clock.aheadMs = 70_000;
  await expect(findPull(github.remote(repository), 1)).rejects.toThrow("rate limit");
  expect(server.requests).toHaveLength(asked);
  clock.aheadMs = 122_000;
  expect(await findPull(github.remote(repository), 1)).toMatchObject({ head: { sha } });
});

describe("refs", () => {
  const remote = () => new GitRemote(setup.connect("token").credentials);

  test.for([awkwardBranch, `refs/heads/${awkwardBranch}`, "v1", "refs/tags/v1"])(
    "%s resolves to a commit",
    async (ref) => {
      expect(await remote().resolve(repository, ref)).toBe(sha);
    },
  );

  test("the end of a branch's name is not that branch", async () => {
    const resolving = remote().resolve(repository, awkwardBranch.replace("féature/", ""));
    await expect(resolving).rejects.toMatchObject({ reason: "CommitNotFound" });
  });

  test("an outage is not taken for a missing repository", async () => {
    setup.server.failNext("info/refs", 503);
    await expect(remote().assertReadable(repository)).rejects.not.toHaveProperty("reason");
  });
});
