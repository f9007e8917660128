import type { Memory } from "../../../crds/memory.ts";
import { type Activity, changedComments, changedLineComments, changedPulls } from "../../github/activity.ts";
import type { Remote } from "../../github/api.ts";
import { looksOurs } from "./subject.ts";

type Cursors = Memory["cursors"];

/** GitHub's times are whole seconds, and its clock is not ours. Until then, more may come with the same time. */
const settlingMs = 60_000;

export interface News {
  /** The pull requests to read, in order, each with the cursors that hold once it has been read. */
  pulls: { number: number; cursors: Cursors }[];
  /** Once all have. */
  cursors: Cursors;
}

/** Which pull requests may have new feedback. It takes three conditional requests while there are none. */
export async function newsSince(remote: Remote, cursors: Cursors, maxPulls: number, now: number): Promise<News> {
  const since = (name: string) => Date.parse(cursors[name] ?? "") || 0;
  const pulls = (await changedPulls(remote, since("pulls"), maxPulls)).toReversed();
  const comments = await changedComments(remote);
  const lines = await changedLineComments(remote);

  // A reaction changes no time and sends no webhook: only its comment's counts show it.
  const thumbs = lines
    .filter(({ body, thumbs: [up, down] }) => looksOurs(body) && up + down > 0)
    .map(({ number, id, thumbs }) => [number, id, ...thumbs].join("/"));
  const counted = cursors.thumbs?.split(" ").filter(Boolean) ?? [];
  const recounted = [...without(thumbs, counted), ...without(counted, thumbs)].map((mark) => Number.parseInt(mark, 10));
  // An edit need not change its pull request's time. On a first reading, the backfill's bound decides alone.
  const edited = (name: string, list: Activity[]) =>
    name in cursors ? list.filter(({ at }) => at >= since(name)) : [];
  const others = [...edited("comments", comments), ...edited("lineComments", lines)].map(({ number }) => number);

  const after = (name: string, list: Activity[]) => {
    const latest = Math.max(0, ...list.map(({ at }) => at));
    return new Date(Math.max(since(name), latest + Number(latest < now - settlingMs))).toISOString();
  };
  const listed = pulls.map(({ number }) => number);
  return {
    pulls: [
      ...pulls.map(({ number, at }) => ({ number, cursors: { pulls: new Date(at).toISOString() } })),
      ...without([...new Set([...others, ...recounted])], listed).map((number) => ({ number, cursors: {} })),
    ],
    cursors: {
      pulls: after("pulls", pulls),
      comments: after("comments", comments),
      lineComments: after("lineComments", lines),
      thumbs: thumbs.toSorted().join(" "),
    },
  };
}

const without = <Item>(items: Item[], others: Item[]) => items.filter((item) => !others.includes(item));
