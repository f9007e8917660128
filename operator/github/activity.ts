// What has happened lately in a whole repository. No address holds a time, so each list keeps its ETag.
import type { Remote } from "./api.ts";

export interface Activity {
  /** The pull request's. */
  number: number;
  at: number;
}

export interface LineActivity extends Activity {
  id: number;
  body: string;
  thumbs: [up: number, down: number];
}

const latestFirst = { sort: "updated", direction: "desc" } as const;
const numberIn = (url: string) => Number(url.split("/").at(-1));

/** Open or not, the latest first. */
export async function changedPulls({ client, name }: Remote, since: number, limit: number): Promise<Activity[]> {
  // A pull request's JSON is large, and a poll needs only the first page.
  const query = { ...name, ...latestFirst, state: "all", per_page: 25 } as const;
  const found: Activity[] = [];
  for await (const { data } of client.paginate.iterator(client.rest.pulls.list, query)) {
    const page = data.map(({ number, updated_at }) => ({ number, at: Date.parse(updated_at) }));
    found.push(...page.filter(({ at }) => at >= since));
    if (found.length >= limit || page.some(({ at }) => at < since)) break;
  }
  return found.slice(0, limit);
}

/** The last hundred that were written or edited, less those on issues. */
export async function changedComments({ client, name }: Remote): Promise<Activity[]> {
  const { data } = await client.rest.issues.listCommentsForRepo({ ...name, ...latestFirst, per_page: 100 });
  return data
    .filter(({ html_url }) => /\/pull\/\d+#/.test(html_url))
    .map(({ issue_url, updated_at }) => ({ number: numberIn(issue_url), at: Date.parse(updated_at) }));
}

/** The last hundred that were written or edited. */
export async function changedLineComments({ client, name }: Remote): Promise<LineActivity[]> {
  const { data } = await client.rest.pulls.listReviewCommentsForRepo({ ...name, ...latestFirst, per_page: 100 });
  return data.map(({ id, body, pull_request_url, updated_at, reactions }) => ({
    id,
    body,
    number: numberIn(pull_request_url),
    at: Date.parse(updated_at),
    thumbs: [reactions?.["+1"] ?? 0, reactions?.["-1"] ?? 0],
  }));
}
