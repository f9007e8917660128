import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { execa } from "execa";
import { readCommit, resolveCommit } from "../bare-repository.ts";
import { described } from "../described.ts";
import { errorReply, notFound, type Reply, unknownCommit, validationFailed } from "../exchange.ts";
import { gitEnvironment } from "../git.ts";
import { commitJson } from "../representations.ts";
import { type Call, created, type Operations, ok, repositoryOf } from "./call.ts";

async function git(call: Call, args: string[], { input, env }: { input?: Buffer; env?: object } = {}): Promise<string> {
  const options = { cwd: repositoryOf(call).gitDir, input, env: { ...gitEnvironment, ...env }, extendEnv: false };
  return (await execa("git", ["-c", "user.name=GitHub", "-c", "user.email=git@example.com", ...args], options)).stdout;
}

const resolve = (call: Call, ref = "") => resolveCommit(repositoryOf(call).gitDir, ref);
const refJson = (ref: string, sha: string) => described("git-ref", { ref, object: { type: "commit", sha } });

async function gitCommitJson(call: Call, sha: string) {
  const { message, tree } = await readCommit(repositoryOf(call).gitDir, sha);
  return described("git-commit", { sha, message, tree: { sha: tree } });
}

export const gitData: Operations = {
  "repos/get-commit": ["contents:read", getCommit],
  "git/get-ref": [
    "contents:read",
    async (call) => {
      const ref = `refs/${call.pathValues.ref}`;
      const sha = await resolve(call, ref);
      return sha ? ok(refJson(ref, sha)) : errorReply(404, "Not Found");
    },
  ],
  "git/get-commit": [
    "contents:read",
    async (call) => {
      const sha = await resolve(call, call.pathValues.commit_sha);
      if (!sha) throw notFound("no such commit");
      return ok(await gitCommitJson(call, sha));
    },
  ],
  "git/create-blob": [
    "contents:write",
    async (call) => {
      const input = Buffer.from(call.body.content, call.body.encoding ?? "utf-8");
      return created(described("short-blob", { sha: await git(call, ["hash-object", "-w", "--stdin"], { input }) }));
    },
  ],
  "git/create-tree": [
    "contents:write",
    async (call) => {
      const env = { GIT_INDEX_FILE: join(repositoryOf(call).gitDir, randomUUID()) };
      await git(call, ["read-tree", call.body.base_tree ?? "--empty"], { env });
      for (const { mode, sha, path } of call.body.tree)
        await git(call, ["update-index", "--add", "--cacheinfo", mode, sha, path], { env });
      return created(described("git-tree", { sha: await git(call, ["write-tree"], { env }) }));
    },
  ],
  "git/create-commit": [
    "contents:write",
    async (call) => {
      const { tree, message, parents = [] } = call.body;
      const sha = await git(call, [
        "commit-tree",
        tree,
        "-m",
        message,
        ...parents.flatMap((parent: string) => ["-p", parent]),
      ]);
      return created(await gitCommitJson(call, sha));
    },
  ],
  "git/create-ref": [
    "contents:write",
    async (call) => {
      const { ref, sha } = call.body;
      if (await resolve(call, ref)) throw validationFailed("Reference", "ref", "Reference already exists");
      await git(call, ["update-ref", ref, sha]);
      return created(refJson(ref, sha));
    },
  ],
  "git/update-ref": [
    "contents:write",
    async (call) => {
      const [ref, { sha }] = [`refs/${call.pathValues.ref}`, call.body];
      await git(call, ["merge-base", "--is-ancestor", ref, sha]).catch(() => {
        throw validationFailed("Reference", "sha", "Update is not a fast forward");
      });
      await git(call, ["update-ref", ref, sha]);
      return ok(refJson(ref, sha));
    },
  ],
};

async function getCommit(call: Call): Promise<Reply> {
  const repository = repositoryOf(call);
  const { ref = "" } = call.pathValues;
  const sha = await resolve(call, ref);
  if (!sha) throw unknownCommit(ref);
  if (/vnd\.github(\.v3)?\.sha/.test(call.request.headers.accept ?? "")) {
    return { status: 200, headers: { "content-type": "application/vnd.github.sha; charset=utf-8" }, body: sha };
  }
  return ok(commitJson(call.site, repository, await readCommit(repository.gitDir, sha)));
}
