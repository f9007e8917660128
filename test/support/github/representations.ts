import { crc32 } from "node:zlib";
import type { Commit } from "./bare-repository.ts";
import type { Comment, CommitStatus, PullRequest, Repository, Site } from "./site.ts";

const userLinks = "events followers following gists organizations received_events repos starred subscriptions";

const repositoryLinks = `archive assignees blobs branches collaborators comments commits compare contents contributors
  deployments downloads events forks git_commits git_refs git_tags hooks issue_comment issue_events issues keys labels
  languages merges milestones notifications pulls releases stargazers statuses subscribers subscription tags teams trees`;

const repositoryCounts = `forks forks_count network_count size stargazers_count subscribers_count watchers
  watchers_count`;

/** Fills fields that the description requires and that no client of ours reads. */
function filler(names: string, entry: (name: string) => [string, unknown]) {
  return Object.fromEntries(names.split(/\s+/).map(entry));
}

export function userJson(site: Site, login: string) {
  const url = `${site.apiUrl}/users/${encodeURIComponent(login)}`;
  const id = crc32(login);
  return {
    ...filler(userLinks, (name) => [`${name}_url`, `${url}/${name}`]),
    login,
    id,
    node_id: `U_${id}`,
    type: login.endsWith("[bot]") ? "Bot" : "User",
    site_admin: false,
    url,
    html_url: `${site.url}/${encodeURIComponent(login)}`,
    avatar_url: `${site.url}/avatars/${id}`,
    gravatar_id: "",
  };
}

export function authenticatedUserJson(site: Site) {
  return {
    ...userJson(site, site.accounts.userLogin),
    ...filler("bio blog company email hireable location name", (name) => [name, null]),
    ...filler("followers following public_gists public_repos", (name) => [name, 0]),
    user_view_type: "public",
    created_at: "2020-01-01T00:00:00Z",
    updated_at: "2020-01-01T00:00:00Z",
  };
}

function addresses(site: Site, repository: Repository) {
  return { api: `${site.apiUrl}/repos/${repository.fullName}`, web: `${site.url}/${repository.fullName}` };
}

export function repositoryJson(site: Site, repository: Repository) {
  const { api, web } = addresses(site, repository);
  const { hostname } = new URL(site.url);
  return {
    ...filler(repositoryLinks, (name) => [`${name}_url`, `${api}/${name}`]),
    ...filler(repositoryCounts, (name) => [name, 0]),
    ...filler("description homepage language license mirror_url", (name) => [name, null]),
    ...filler("discussions downloads issues pages projects wiki", (name) => [`has_${name}`, name === "issues"]),
    ...filler("created_at pushed_at updated_at", (name) => [name, repository.createdAt]),
    id: repository.id,
    node_id: `R_${repository.id}`,
    name: repository.name,
    full_name: repository.fullName,
    owner: userJson(site, repository.owner),
    default_branch: repository.defaultBranch,
    private: true,
    fork: false,
    archived: false,
    disabled: false,
    open_issues: repository.pulls.size,
    open_issues_count: repository.pulls.size,
    url: api,
    html_url: web,
    svn_url: web,
    clone_url: `${web}.git`,
    git_url: `git://${hostname}/${repository.fullName}.git`,
    ssh_url: `git@${hostname}:${repository.fullName}.git`,
  };
}

export function pullRequestJson(site: Site, repository: Repository, pull: PullRequest) {
  const { api, web } = addresses(site, repository);
  const side = (ref: string, sha: string, fullName = repository.fullName) => {
    const [owner = ""] = fullName.split("/");
    const source = site.findRepository(fullName);
    return {
      label: `${owner}:${ref}`,
      ref,
      sha,
      repo: source ? repositoryJson(site, source) : null,
      user: userJson(site, owner),
    };
  };
  const url = `${api}/pulls/${pull.number}`;
  const links = {
    html: `${web}/pull/${pull.number}`,
    issue: `${api}/issues/${pull.number}`,
    comments: `${api}/issues/${pull.number}/comments`,
    commits: `${url}/commits`,
    statuses: `${api}/statuses/${pull.headSha}`,
    review_comments: `${url}/comments`,
    review_comment: `${api}/pulls/comments{/number}`,
  };
  return {
    ...Object.fromEntries(Object.entries(links).map(([name, href]) => [`${name}_url`, href])),
    ...filler("assignee auto_merge closed_at milestone", (name) => [name, null]),
    ...filler("merge_commit_sha mergeable merged_by", (name) => [name, null]),
    _links: Object.fromEntries(Object.entries({ self: url, ...links }).map(([name, href]) => [name, { href }])),
    id: pull.id,
    node_id: `PR_${pull.id}`,
    number: pull.number,
    title: pull.title,
    body: pull.body ?? null,
    state: pull.state,
    head: side(pull.head, pull.headSha, pull.fork),
    base: side(pull.base, pull.baseSha),
    user: userJson(site, pull.author ?? repository.owner),
    author_association: "OWNER",
    labels: (pull.labels ?? []).map((name) => ({
      id: crc32(name),
      node_id: name,
      url: `${api}/labels`,
      name,
      description: "",
      color: "ffffff",
      default: false,
    })),
    draft: pull.draft ?? false,
    locked: false,
    merged: pull.mergedAt !== undefined,
    merged_at: pull.mergedAt ?? null,
    mergeable_state: "unknown",
    maintainer_can_modify: false,
    commits: pull.commits,
    changed_files: pull.changedFiles,
    additions: pull.additions,
    deletions: pull.deletions,
    comments: repository.comments.filter(({ number }) => number === pull.number).length,
    review_comments: 0,
    created_at: pull.createdAt,
    updated_at: pull.updatedAt,
    url,
    diff_url: `${links.html}.diff`,
    patch_url: `${links.html}.patch`,
  };
}

export function commitJson(site: Site, repository: Repository, commit: Commit) {
  const { api, web } = addresses(site, repository);
  const reference = (sha: string) => ({ sha, url: `${api}/commits/${sha}`, html_url: `${web}/commit/${sha}` });
  return {
    ...reference(commit.sha),
    node_id: `C_${commit.sha}`,
    comments_url: `${api}/commits/${commit.sha}/comments`,
    author: null,
    committer: null,
    parents: commit.parents.map(reference),
    commit: {
      message: commit.message,
      author: commit.author,
      committer: commit.committer,
      comment_count: 0,
      tree: { sha: commit.tree, url: `${api}/git/trees/${commit.tree}` },
      url: `${api}/git/commits/${commit.sha}`,
    },
  };
}

export function commentJson(site: Site, repository: Repository, comment: Comment) {
  const { api, web } = addresses(site, repository);
  return {
    id: comment.id,
    node_id: `IC_${comment.id}`,
    body: comment.body,
    user: userJson(site, comment.author),
    created_at: comment.createdAt,
    updated_at: comment.updatedAt,
    url: `${api}/issues/comments/${comment.id}`,
    issue_url: `${api}/issues/${comment.number}`,
    html_url: `${web}/pull/${comment.number}#issuecomment-${comment.id}`,
  };
}

export function statusJson(site: Site, repository: Repository, status: CommitStatus) {
  const creator = userJson(site, site.accounts.userLogin);
  return {
    id: status.id,
    node_id: `SC_${status.id}`,
    state: status.state,
    context: status.context,
    description: status.description,
    target_url: status.targetUrl,
    creator,
    avatar_url: creator.avatar_url,
    created_at: status.createdAt,
    updated_at: status.createdAt,
    url: `${addresses(site, repository).api}/statuses/${status.sha}`,
  };
}
