import type { Remote } from "./api.ts";

/** Of each kind, so that a flood of comments costs a bounded number of requests. */
const maxRemarks = 1000;

export interface Person {
  login: string;
  isBot: boolean;
}

/** Something that was said on a pull request. */
export interface Remark {
  id: number;
  kind: "comment" | "review" | "line";
  author: Person;
  body: string;
  url: string;
  isEdited?: boolean;
  /** The rest is of a line comment. This is the comment that began its thread. */
  replyTo?: number;
  path?: string;
  hasThumbs?: boolean;
}

export interface Thumb {
  author: Person;
  isUp: boolean;
}

type User = { login: string; type: string } | null;

/** An account that was deleted has no login. */
const personOf = (user: User): Person => ({ login: user?.login ?? "", isBot: user?.type === "Bot" });

const remarkOf = (kind: Remark["kind"], listed: { id: number; user: User; body?: string; html_url: string }) => ({
  id: listed.id,
  kind,
  author: personOf(listed.user),
  body: listed.body ?? "",
  url: listed.html_url,
});

async function firstOf<Item>(pages: AsyncIterable<{ data: Item[] }>): Promise<Item[]> {
  const items: Item[] = [];
  for await (const { data } of pages) if (items.push(...data) >= maxRemarks) break;
  return items;
}

/** Comments, then reviews, then line comments, each oldest first. */
export async function conversationOn({ client, name }: Remote, number: number): Promise<Remark[]> {
  const { paginate, rest } = client;
  const page = { ...name, per_page: 100 };
  const comments = await firstOf(paginate.iterator(rest.issues.listComments, { ...page, issue_number: number }));
  const reviews = await firstOf(paginate.iterator(rest.pulls.listReviews, { ...page, pull_number: number }));
  const lines = await firstOf(paginate.iterator(rest.pulls.listReviewComments, { ...page, pull_number: number }));
  // A token sees its own user's drafts.
  const isDraft = (id: number | null) => reviews.some((review) => review.id === id && review.state === "PENDING");
  return [
    ...comments.map((each) => ({ ...remarkOf("comment", each), isEdited: each.updated_at !== each.created_at })),
    ...reviews.filter(({ id }) => !isDraft(id)).map((each) => remarkOf("review", each)),
    ...lines
      .filter((each) => !isDraft(each.pull_request_review_id))
      .map((each) => ({
        ...remarkOf("line", each),
        replyTo: each.in_reply_to_id,
        path: each.path,
        hasThumbs: Boolean(each.reactions?.["+1"] || each.reactions?.["-1"]),
      })),
  ];
}

export async function thumbsOn({ client, name }: Remote, lineComment: Remark): Promise<Thumb[]> {
  if (!lineComment.hasThumbs) return [];
  const query = { ...name, comment_id: lineComment.id, per_page: 100 };
  const all = await firstOf(client.paginate.iterator(client.rest.reactions.listForPullRequestReviewComment, query));
  return all
    .filter(({ content }) => content === "+1" || content === "-1")
    .map(({ user, content }) => ({ author: personOf(user), isUp: content === "+1" }));
}
