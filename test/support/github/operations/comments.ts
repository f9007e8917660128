import { described } from "../described.ts";
import { paginate, sortedComments } from "../pagination.ts";
import { commentJson } from "../representations.ts";
import { type Comment, now } from "../site.ts";
import { byId, type Call, checkedBody, type Operations, ok, pullOf, repositoryOf } from "./call.ts";

const json = (call: Call, comment: Comment) => commentJson(call.site, repositoryOf(call), comment);
const commentOf = (call: Call) => byId(repositoryOf(call).comments, call.pathValues.comment_id);

function list(call: Call, all: Comment[]) {
  const { site, request } = call;
  const since = new Date(request.query.get("since") ?? 0);
  const listed = all.filter(({ updatedAt }) => new Date(updatedAt) >= since);
  return paginate(request, site.apiUrl, sortedComments(request, listed), (comment) => json(call, comment));
}

export const comments: Operations = {
  "issues/list-comments-for-repo": ["pull_requests:read", (call) => list(call, repositoryOf(call).comments)],
  "issues/list-comments": [
    "pull_requests:read",
    (call) => {
      const { number } = pullOf(call);
      return list(
        call,
        repositoryOf(call).comments.filter((each) => each.number === number),
      );
    },
  ],
  "issues/create-comment": [
    "pull_requests:write",
    (call) => {
      const fields = { author: call.caller.login, body: checkedBody("IssueComment", call.body.body) };
      const comment = json(call, call.site.addComment(repositoryOf(call), pullOf(call).number, fields));
      return { status: 201, headers: { location: comment.url }, json: comment };
    },
  ],
  "issues/update-comment": [
    "pull_requests:write",
    (call) =>
      ok(
        json(
          call,
          Object.assign(commentOf(call), { body: checkedBody("IssueComment", call.body.body), updatedAt: now() }),
        ),
      ),
  ],
  "issues/delete-comment": [
    "pull_requests:write",
    (call) => {
      const all = repositoryOf(call).comments;
      all.splice(all.indexOf(commentOf(call)), 1);
      return { status: 204 };
    },
  ],
  "reactions/create-for-issue-comment": [
    "pull_requests:write",
    (call) => {
      const comment = commentOf(call);
      const status = comment.reaction === call.body.content ? 200 : 201;
      comment.reaction = call.body.content;
      return { status, json: described("reaction", { content: comment.reaction }) };
    },
  ],
};
