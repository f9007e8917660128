import type { Remote } from "./api.ts";

export interface Comment {
  id: number;
  number: number;
  author: string;
  body: string;
  url: string;
  createdAt: string;
  isEdited: boolean;
}

interface Listed {
  id: number;
  issue_url: string;
  html_url: string;
  user: { login: string } | null;
  body?: string;
  created_at: string;
  updated_at: string;
}

const commentOf = ({ id, issue_url, html_url, user, body = "", created_at, updated_at }: Listed): Comment => ({
  id,
  number: Number(issue_url.split("/").at(-1)),
  author: user?.login ?? "",
  body,
  url: html_url,
  createdAt: created_at,
  isEdited: updated_at !== created_at,
});

/** Oldest first. */
export const commentsOn = ({ client, name }: Remote, number: number): Promise<Comment[]> =>
  client.paginate(client.rest.issues.listComments, { ...name, issue_number: number, per_page: 100 }, ({ data }) =>
    data.map(commentOf),
  );

/** The last hundred in the whole repository, newest first. */
export async function latestComments({ client, name }: Remote): Promise<Comment[]> {
  const query = { ...name, sort: "created", direction: "desc", per_page: 100 } as const;
  return (await client.rest.issues.listCommentsForRepo(query)).data.map(commentOf);
}

/** Finds our comment by its marker and its author, since anyone can imitate a marker. Resolves to the imitations. */
export async function ensureComment(
  remote: Remote,
  number: number,
  marker: string,
  text: string,
  { creates = true } = {},
): Promise<Comment[]> {
  const { client, name } = remote;
  const body = `${marker}\n${text}`;
  const { login } = await remote.identity();
  const marked = (await commentsOn(remote, number)).filter((comment) => comment.body.startsWith(marker));
  const [ours, ...copies] = marked.filter(({ author }) => author === login);
  if (!ours && creates) await client.rest.issues.createComment({ ...name, issue_number: number, body });
  else if (ours && ours.body !== body) await client.rest.issues.updateComment({ ...name, comment_id: ours.id, body });
  // A write that seemed to fail can show up after its retry.
  for (const { id } of copies) await client.rest.issues.deleteComment({ ...name, comment_id: id });
  return marked.filter(({ author }) => author !== login);
}

export async function acknowledge({ client, name }: Remote, { id }: Comment): Promise<void> {
  await client.rest.reactions.createForIssueComment({ ...name, comment_id: id, content: "+1" });
}
