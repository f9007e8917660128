import { changedFiles } from "../bare-repository.ts";
import { described } from "../described.ts";
import { paginate, sorted } from "../pagination.ts";
import { pullRequestJson } from "../representations.ts";
import { type Call, type Operations, ok, pullOf, repositoryOf } from "./call.ts";

const maxListedFiles = 3000;

export const filesOf = (call: Call, sha = pullOf(call).headSha) =>
  changedFiles(repositoryOf(call).gitDir, pullOf(call).baseSha, sha);

export const pulls: Operations = {
  "pulls/get": ["pull_requests:read", (call) => ok(pullRequestJson(call.site, repositoryOf(call), pullOf(call)))],
  "pulls/list": [
    "pull_requests:read",
    (call) => {
      const { site, request } = call;
      const state = request.query.get("state") ?? "open";
      const listed = [...repositoryOf(call).pulls.values()].filter((pull) => [pull.state, "all"].includes(state));
      const isByAge = (request.query.get("sort") ?? "created") === "created";
      const ordered = sorted(request, listed, request.query.get("direction") ?? (isByAge ? "desc" : "asc"));
      return paginate(request, site.apiUrl, ordered, (pull) => pullRequestJson(site, repositoryOf(call), pull));
    },
  ],
  "pulls/list-files": [
    "pull_requests:read",
    async (call) =>
      paginate(call.request, call.site.apiUrl, (await filesOf(call)).slice(0, maxListedFiles), (file) =>
        described("diff-entry", file),
      ),
  ],
};
