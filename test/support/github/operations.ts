import { readCommit, resolveCommit } from "./bare-repository.ts";
import { type Incoming, notFound, type Reply, unknownCommit, validationFailed } from "./exchange.ts";
import { paginate } from "./pagination.ts";
import {
  authenticatedUserJson,
  commentJson,
  commitJson,
  pullRequestJson,
  repositoryJson,
  statusJson,
} from "./representations.ts";
import { now, type PullRequest, type Repository, type Site } from "./site.ts";

const maxCommentLength = 65_536;
const maxStatusDescriptionLength = 140;
const maxStatusesPerContext = 1000;

/** A request that fits the description, so its values have the described types. */
interface Call {
  site: Site;
  request: Incoming;
  pathValues: Record<string, string>;
  body: Record<string, unknown>;
}

/** What the stand-in serves, by the description's operation id. */
export const operations: Record<string, (call: Call) => Reply | Promise<Reply>> = {
  "users/get-authenticated": ({ site }) => ({ status: 200, json: authenticatedUserJson(site) }),
  "repos/get": (call) => ({ status: 200, json: repositoryJson(call.site, repositoryOf(call)) }),
  "pulls/get": (call) => ({ status: 200, json: pullRequestJson(call.site, repositoryOf(call), pullOf(call)) }),
  "repos/get-commit": getCommit,
  "issues/list-comments": listComments,
  "issues/create-comment": createComment,
  "issues/update-comment": updateComment,
  "repos/create-commit-status": createStatus,
  "repos/list-commit-statuses-for-ref": listStatuses,
};

async function getCommit(call: Call): Promise<Reply> {
  const repository = repositoryOf(call);
  const { ref = "" } = call.pathValues;
  const sha = await resolveCommit(repository.gitDir, ref);
  if (!sha) throw unknownCommit(ref);
  if (/vnd\.github(\.v3)?\.sha/.test(call.request.headers.accept ?? "")) {
    return { status: 200, headers: { "content-type": "application/vnd.github.sha; charset=utf-8" }, body: sha };
  }
  return { status: 200, json: commitJson(call.site, repository, await readCommit(repository.gitDir, sha)) };
}

function listComments(call: Call): Reply {
  const { site, request } = call;
  const repository = repositoryOf(call);
  const { number } = pullOf(call);
  const since = new Date(request.query.get("since") ?? 0);
  const comments = repository.comments.filter((each) => each.number === number && new Date(each.updatedAt) >= since);
  return paginate(request, site.apiUrl, comments, (comment) => commentJson(site, repository, comment));
}

function createComment(call: Call): Reply {
  const { site } = call;
  const repository = repositoryOf(call);
  const comment = site.addComment(repository, pullOf(call).number, { author: site.login, body: commentBody(call) });
  const json = commentJson(site, repository, comment);
  return { status: 201, headers: { location: json.url }, json };
}

function updateComment(call: Call): Reply {
  const repository = repositoryOf(call);
  const comment = repository.comments.find(({ id }) => id === Number(call.pathValues.comment_id));
  if (!comment) throw notFound("no such comment");
  comment.body = commentBody(call);
  comment.updatedAt = now();
  return { status: 200, json: commentJson(call.site, repository, comment) };
}

async function createStatus(call: Call): Promise<Reply> {
  const repository = repositoryOf(call);
  const { sha = "" } = call.pathValues;
  const body = call.body as {
    state: string;
    context?: string;
    description?: string | null;
    target_url?: string | null;
  };
  const { state, context = "default", description = null, target_url: targetUrl = null } = body;

  // Only a full SHA will do: it alone resolves to itself.
  const isKnown = repository.statuses.some((status) => status.sha === sha);
  if (!isKnown && (await resolveCommit(repository.gitDir, sha)) !== sha) throw unknownCommit(sha);
  checkLength("Status", "description", description ?? "", maxStatusDescriptionLength);
  const earlier = repository.statuses.filter(
    (status) => status.sha === sha && status.context.toLowerCase() === context.toLowerCase(),
  );
  if (earlier.length >= maxStatusesPerContext) {
    throw validationFailed("Status", "context", "This SHA and context has reached the maximum number of statuses.");
  }

  const status = call.site.addStatus(repository, { sha, state, context, description, targetUrl });
  return { status: 201, json: statusJson(call.site, repository, status) };
}

async function listStatuses(call: Call): Promise<Reply> {
  const repository = repositoryOf(call);
  const sha = await resolveCommit(repository.gitDir, call.pathValues.ref ?? "");
  if (!sha) throw notFound("no such ref");
  const newestFirst = repository.statuses.filter((status) => status.sha === sha).reverse();
  return paginate(call.request, call.site.apiUrl, newestFirst, (status) => statusJson(call.site, repository, status));
}

function repositoryOf({ site, pathValues }: Call): Repository {
  const repository = site.findRepository(`${pathValues.owner}/${pathValues.repo}`);
  if (!repository) throw notFound("no such repository");
  return repository;
}

function pullOf(call: Call): PullRequest {
  const pull = repositoryOf(call).pulls.get(Number(call.pathValues.pull_number ?? call.pathValues.issue_number));
  if (!pull) throw notFound("no such pull request");
  return pull;
}

function commentBody(call: Call): string {
  const text = call.body.body as string;
  if (text.trim() === "") throw validationFailed("IssueComment", "body", "body cannot be blank");
  checkLength("IssueComment", "body", text, maxCommentLength);
  return text;
}

function checkLength(resource: string, field: string, text: string, maximum: number): void {
  if ([...text].length > maximum) {
    throw validationFailed(resource, field, `${field} is too long (maximum is ${maximum} characters)`);
  }
}
