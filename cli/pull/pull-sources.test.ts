import { chmod } from "node:fs/promises";
import { join } from "node:path";
import { afterEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { cloneOf, filesOf, gitIn, openCheckout, stateOf } from "../../test/support/checkouts.ts";
import { startGitHub } from "../../test/support/github/github.ts";
import { createProject } from "../../test/support/project.ts";
import { parsePullName } from "./pull-name.ts";
import { pullSources } from "./pull-sources.ts";

afterEach(() => vi.unstubAllEnvs());

async function fetchPull(dir: string, name: string, baseRef?: string) {
  const checkout = await openCheckout(dir);
  const { sources, description } = await pullSources(checkout, parsePullName(name), baseRef);
  const { head, base } = sources;
  const facts = { label: base.commit.label, description, notes: [...checkout.notes].join() };
  return { head: (await filesOf(head))["a.txt"], base: (await filesOf(base))["a.txt"], ...facts };
}

/** "change" is made on top of "release", which is ahead of main. */
async function stacked() {
  const project = await createProject({ "a.txt": "main" });
  await project.git("branch", "release", await project.commit({ "a.txt": "release" }));
  const head = await project.commit({ "a.txt": "pull" });
  await project.git("checkout", "--quiet", "main");
  await project.commit({ "later.txt": "later" });
  return { ...project, head };
}

test.each([
  ["42", { number: 42 }],
  [" #42", { number: 42 }],
  ["https://git.example/acme/store/pull/42/files#r1", { number: 42, repository: "https://git.example/acme/store" }],
])("reads %s as a pull request", (text, name) => expect(parsePullName(text)).toEqual(name));

test.each(["", "0", "4 2", "-1", "main", "https://git.example/acme/store/issues/42"])("refuses %j", (text) =>
  expect(() => parsePullName(text)).toThrow("such as 42"),
);

describe("from a plain remote", () => {
  async function plainRemote() {
    const project = await stacked();
    await project.git("update-ref", "refs/pull/7/head", project.head);
    await project.git("branch", "--delete", "--force", "change");
    await project.git("config", "uploadpack.allowFilter", "true");
    return project;
  }

  test.each([[[]], [["--depth=1"]], [["--filter=blob:none"]]])(
    "a clone (%j) is left as it is, and the guessed base is said",
    async (flags) => {
      const clone = await cloneOf((await plainRemote()).dir, ...flags);
      const before = await stateOf(clone);
      expect(await fetchPull(clone, "7")).toMatchObject({
        head: "pull",
        base: "main",
        notes: expect.stringContaining("compared with the default branch, origin/main"),
      });
      expect(await fetchPull(clone, "7", "origin/release")).toMatchObject({ base: "release", notes: "" });
      expect(await stateOf(clone)).toEqual(before);
    },
  );

  test("the merge ref tells the base", async () => {
    const { dir, git, head } = await plainRemote();
    const merge = await git("commit-tree", "-m", "Merge", "-p", "release", "-p", head, `${head}^{tree}`);
    await git("update-ref", "refs/pull/7/merge", merge);
    expect(await fetchPull(await cloneOf(dir), "7")).toMatchObject({ head: "pull", base: "release" });
  });

  test("a fork's clone takes it from upstream", async () => {
    const { dir } = await plainRemote();
    const clone = await cloneOf(await cloneOf(dir, "--bare"));
    await expect(fetchPull(clone, "7")).rejects.toThrow("The remote origin has no pull request #7");
    await gitIn(clone, "remote", "add", "upstream", dir);
    expect(await fetchPull(clone, "7")).toMatchObject({ head: "pull", label: "upstream/main" });
  });

  test("the user's ssh command is used, and told to ask nothing", async () => {
    const { dir, git, write } = await createProject({});
    await write({ ssh: '#!/bin/sh\necho "ssh $*" >&2\nexit 255\n' });
    await chmod(join(dir, "ssh"), 0o755);
    await git("config", "core.sshCommand", `${dir}/ssh -i key`);
    await git("remote", "add", "origin", "git@localhost:store.git");
    vi.stubEnv("GIT_SSH_COMMAND", undefined);
    await expect(fetchPull(dir, "7")).rejects.toThrow("ssh -i key -o BatchMode=yes");
  });

  test("a remote that is absent, another's or unreadable is named", async () => {
    const { dir, git } = await createProject({});
    await expect(fetchPull(dir, "7")).rejects.toThrow("git remote add origin");
    await git("remote", "add", "origin", "../nowhere");
    await expect(fetchPull(dir, "http://127.0.0.1/acme/store/pull/7")).rejects.toThrow("git remote add upstream");
    await expect(fetchPull(dir, "7")).rejects.toThrow("The remote origin cannot be read");
  });
});

describe("from GitHub", () => {
  const token = "token-of-the-user-4Kd9";

  async function onGitHub() {
    const github = await startGitHub({ token });
    onTestFinished(github.close);
    const { dir } = await stacked();
    await github.addRepository("acme/store", dir);
    const pull = { number: 7, head: "change", base: "release", title: "Edit a", body: "Why." };
    await github.openPullRequest("acme/store", pull);
    const clone = await cloneOf(dir, "--single-branch");
    await gitIn(clone, "remote", "set-url", "origin", `${github.url}/acme/store.git`);
    for (const name of ["GH_TOKEN", "GH_HOST", "GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"]) vi.stubEnv(name, "");
    vi.stubEnv("GITHUB_TOKEN", token);
    return { github, clone, address: `${github.url}/acme/store/pull/7` };
  }

  test("the API gives the base and the text, and the token serves git too", async () => {
    const { github, clone, address } = await onGitHub();
    vi.stubEnv("GITHUB_API_URL", github.apiUrl);
    expect(await fetchPull(clone, address)).toEqual({
      ...{ head: "pull", base: "release", label: "origin/release" },
      ...{ description: "Edit a\n\nWhy.", notes: "" },
    });
  });

  test("a token for another host is not sent, and git's own credentials are used", async () => {
    const { clone, address } = await onGitHub();
    vi.stubEnv("GITHUB_API_URL", "");
    await expect(fetchPull(clone, address)).rejects.toThrow("works without asking anything");
    await gitIn(clone, "config", "credential.helper", `!printf 'username=ada\\npassword=${token}\\n' #`);
    expect(await fetchPull(clone, address)).toMatchObject({
      head: "pull",
      description: undefined,
      notes: expect.stringContaining("its text was not read: GitHub's API"),
    });
  });
});
