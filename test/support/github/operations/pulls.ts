import { changedFiles } from "../bare-repository.ts";
import { described } from "../described.ts";
import { validationFailed } from "../exchange.ts";
import { paginate } from "../pagination.ts";
import { pullRequestJson, userJson } from "../representations.ts";
import type { LineComment } from "../site.ts";
import { byId, type Call, checkedBody, type Operations, ok, pullOf, repositoryOf } from "./call.ts";

const maxListedFiles = 3000;

const lineCommentJson =
  ({ site }: Call) =>
  ({ id, body, path, line, author }: LineComment) =>
    described("pull-request-review-comment", { id, body, path, line, user: userJson(site, author) });

const filesOf = (call: Call, sha = pullOf(call).headSha) =>
  changedFiles(repositoryOf(call).gitDir, pullOf(call).baseSha, sha);

export const pulls: Operations = {
  "pulls/get": ["pull_requests:read", (call) => ok(pullRequestJson(call.site, repositoryOf(call), pullOf(call)))],
  "pulls/list": [
    "pull_requests:read",
    (call) => {
      const { site, request } = call;
      const state = request.query.get("state") ?? "open";
      const listed = [...repositoryOf(call).pulls.values()].filter((pull) => [pull.state, "all"].includes(state));
      if (request.query.get("direction") !== "asc") listed.reverse();
      return paginate(request, site.apiUrl, listed, (pull) => pullRequestJson(site, repositoryOf(call), pull));
    },
  ],
  "pulls/list-files": [
    "pull_requests:read",
    async (call) =>
      paginate(call.request, call.site.apiUrl, (await filesOf(call)).slice(0, maxListedFiles), (file) =>
        described("diff-entry", file),
      ),
  ],
  "pulls/list-review-comments": [
    "pull_requests:read",
    (call) => paginate(call.request, call.site.apiUrl, pullOf(call).lineComments, lineCommentJson(call)),
  ],
  "pulls/create-review": ["pull_requests:write", createReview],
  "pulls/update-review-comment": [
    "pull_requests:write",
    (call) => {
      const all = [...repositoryOf(call).pulls.values()].flatMap(({ lineComments }) => lineComments);
      const comment = byId(all, call.pathValues.comment_id);
      comment.body = checkedBody("PullRequestReviewComment", call.body.body);
      return ok(lineCommentJson(call)(comment));
    },
  ],
};

type Drafted = Pick<LineComment, "path" | "line" | "body"> & {
  side?: string;
  start_line?: number;
  start_side?: string;
};

/** One comment that is outside the diff fails them all. */
async function createReview(call: Call) {
  const { site, body, caller, request } = call;
  if (!body.event) request.recordViolation("without an event, the review stays pending");
  const files = await filesOf(call, body.commit_id);
  const comments = (body.comments as Drafted[]).map((drafted) => {
    const { path, line, side, start_line: startLine, start_side: startSide, body: text } = drafted;
    const hunks = [
      ...(files.find(({ filename }) => filename === path)?.patch ?? "").matchAll(/^@@ \S+ \+(\d+)(?:,(\d+))? @@/gm),
    ];
    const hunkOf = (at: number) =>
      hunks.find(([, start, count = 1]) => at >= Number(start) && at < Number(start) + Number(count));
    if (side !== "RIGHT" || (startLine !== undefined && startSide !== "RIGHT"))
      request.recordViolation("a line without the side RIGHT is not one of head");
    if (!hunkOf(line)) throw validationFailed("PullRequestReview", "line", `${path}:${line} must be part of the diff`);
    if (startLine !== undefined && (startLine >= line || hunkOf(startLine) !== hunkOf(line)))
      throw validationFailed("PullRequestReview", "start_line", "must precede the line, in the same hunk");
    return {
      id: site.nextId(),
      path,
      startLine,
      line,
      body: checkedBody("PullRequestReviewComment", text),
      author: caller.login,
      isResolved: false,
    };
  });
  pullOf(call).lineComments.push(...comments);
  return ok(described("pull-request-review", { id: site.nextId(), state: "COMMENTED" }));
}
