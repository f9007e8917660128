import type { Remote } from "./api.ts";
import { GitHubRefusal } from "./errors.ts";

export interface LineComment {
  id: number;
  body: string;
}

export interface NewLineComment {
  path: string;
  /** The first of several lines, which must all be in one hunk. */
  startLine?: number;
  line: number;
  body: string;
}

export async function ownLineComments(remote: Remote, number: number): Promise<LineComment[]> {
  const { client, name } = remote;
  const { login } = await remote.identity();
  return client.paginate(
    client.rest.pulls.listReviewComments,
    { ...name, pull_number: number, per_page: 100 },
    ({ data }) => data.filter(({ user }) => user?.login === login).map(({ id, body }) => ({ id, body })),
  );
}

/** As one review, so that people get one notification. */
export async function addLineComments(
  { client, name }: Remote,
  { number, sha, text }: { number: number; sha: string; text: string },
  comments: NewLineComment[],
): Promise<void> {
  await client.rest.pulls.createReview({
    ...name,
    pull_number: number,
    commit_id: sha,
    event: "COMMENT",
    body: text,
    comments: comments.map(({ path, line, startLine = line, body }) => ({
      path,
      line,
      body,
      side: "RIGHT",
      // GitHub refuses a range of one line.
      ...(startLine < line && { start_line: startLine, start_side: "RIGHT" }),
    })),
  });
}

export async function editLineComment({ client, name }: Remote, { id, body }: LineComment): Promise<void> {
  await client.rest.pulls.updateReviewComment({ ...name, comment_id: id, body });
}

interface Threads {
  repository: {
    pullRequest: {
      reviewThreads: {
        pageInfo: { hasNextPage: boolean; endCursor: string };
        nodes: { id: string; isResolved: boolean; comments: { nodes: { fullDatabaseId: string }[] } }[];
      };
    };
  };
}

const threadsQuery = `query ($owner: String!, $repo: String!, $number: Int!, $cursor: String) {
  repository(owner: $owner, name: $repo) {
    pullRequest(number: $number) {
      reviewThreads(first: 100, after: $cursor) {
        pageInfo { hasNextPage endCursor }
        nodes { id isResolved comments(first: 1) { nodes { fullDatabaseId } } }
      }
    }
  }
}`;

/** Only GraphQL has this, and it lets an App do it only with write permission on contents. */
export async function setResolved(
  remote: Remote,
  number: number,
  { id }: LineComment,
  isResolved: boolean,
): Promise<void> {
  let cursor: string | undefined;
  do {
    const page = await graphql<Threads>(remote, threadsQuery, { ...remote.name, number, cursor });
    const { nodes, pageInfo } = page.repository.pullRequest.reviewThreads;
    const thread = nodes.find(({ comments }) => comments.nodes[0]?.fullDatabaseId === String(id));
    if (thread && thread.isResolved !== isResolved) {
      const mutation = `mutation ($id: ID!) { ${isResolved ? "" : "un"}resolveReviewThread(input: { threadId: $id }) { thread { id } } }`;
      await graphql(remote, mutation, { id: thread.id });
    }
    cursor = !thread && pageInfo.hasNextPage ? pageInfo.endCursor : undefined;
  } while (cursor);
}

/** GraphQL says no with a 200. */
function graphql<Result>({ client }: Remote, query: string, variables: Record<string, unknown>): Promise<Result> {
  return client.graphql<Result>(query, variables).catch((error) => {
    const [problem] = (error as { errors?: { type?: string; message: string }[] }).errors ?? [];
    throw problem && problem.type !== "RATE_LIMITED"
      ? new GitHubRefusal(403, `GitHub refused it: ${problem.message}`)
      : error;
  });
}
