import { described } from "../described.ts";
import { validationFailed } from "../exchange.ts";
import { paginate, sortedComments } from "../pagination.ts";
import { userJson } from "../representations.ts";
import { type LineComment, now, type PullRequest, type Review } from "../site.ts";
import { byId, type Call, checkedBody, type Operations, ok, pullOf, repositoryOf } from "./call.ts";
import { filesOf } from "./pulls.ts";

const pageOf = (call: Call, { number }: PullRequest) =>
  `${call.site.url}/${repositoryOf(call).fullName}/pull/${number}`;

/** Only its author sees a review that is pending. */
const reviewsOf = ({ caller }: Call, { reviews }: PullRequest) =>
  reviews.filter(({ state, author }) => state !== "PENDING" || author === caller.login);

const lineCommentsOf = (call: Call, pulls = [...repositoryOf(call).pulls.values()]) =>
  pulls
    .flatMap((pull) => pull.lineComments.filter((one) => reviewsOf(call, pull).some(({ id }) => id === one.reviewId)))
    .sort((a, b) => a.id - b.id);

const lineCommentOf = (call: Call) => byId(lineCommentsOf(call), call.pathValues.comment_id);

function lineCommentJson(call: Call, comment: LineComment) {
  const { id, body, path, line, author, reactions } = comment;
  const { fullName, pulls } = repositoryOf(call);
  const pull = [...pulls.values()].find(({ lineComments }) => lineComments.includes(comment)) as PullRequest;
  const count = (content: string) => reactions.filter((reaction) => reaction.content === content).length;
  return described("pull-request-review-comment", {
    ...{ id, body, path, line },
    user: userJson(call.site, author),
    pull_request_review_id: comment.reviewId,
    in_reply_to_id: comment.replyTo,
    created_at: comment.createdAt,
    updated_at: comment.updatedAt,
    html_url: `${pageOf(call, pull)}#discussion_r${id}`,
    pull_request_url: `${call.site.apiUrl}/repos/${fullName}/pulls/${pull.number}`,
    reactions: { total_count: reactions.length, "+1": count("+1"), "-1": count("-1") },
  });
}

const reviewJson = (call: Call, { author, ...review }: Review) =>
  described("pull-request-review", {
    ...review,
    user: userJson(call.site, author),
    html_url: `${pageOf(call, pullOf(call))}#pullrequestreview-${review.id}`,
  });

const list = <Item>(call: Call, items: Item[], json: (call: Call, item: Item) => unknown) =>
  paginate(call.request, call.site.apiUrl, items, (item) => json(call, item));

export const reviews: Operations = {
  "pulls/list-reviews": ["pull_requests:read", (call) => list(call, reviewsOf(call, pullOf(call)), reviewJson)],
  "pulls/list-review-comments": [
    "pull_requests:read",
    (call) => list(call, lineCommentsOf(call, [pullOf(call)]), lineCommentJson),
  ],
  "pulls/list-review-comments-for-repo": [
    "pull_requests:read",
    (call) => list(call, sortedComments(call.request, lineCommentsOf(call)), lineCommentJson),
  ],
  "reactions/list-for-pull-request-review-comment": [
    "pull_requests:read",
    (call) =>
      list(call, lineCommentOf(call).reactions, ({ site }, { author, content }) =>
        described("reaction", { content, user: userJson(site, author) }),
      ),
  ],
  "pulls/create-review": ["pull_requests:write", createReview],
  "pulls/update-review-comment": [
    "pull_requests:write",
    (call) => {
      const edit = { body: checkedBody("PullRequestReviewComment", call.body.body), updatedAt: now() };
      return ok(lineCommentJson(call, Object.assign(lineCommentOf(call), edit)));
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
    return { path, startLine, line, body: checkedBody("PullRequestReviewComment", text) };
  });
  const submitted = { author: caller.login, body: body.body, comments };
  return ok(reviewJson(call, site.addReview(repositoryOf(call), pullOf(call).number, submitted).review));
}
