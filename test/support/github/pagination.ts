import type { Incoming, Reply } from "./exchange.ts";

const defaultPageSize = 30;
const maxPageSize = 100;

export function paginate<Item>(
  request: Incoming,
  apiUrl: string,
  items: Item[],
  toJson: (item: Item) => unknown,
): Reply {
  const askedSize = positiveInteger(request.query.get("per_page")) ?? defaultPageSize;
  if (askedSize > maxPageSize) request.recordViolation(`per_page is over ${maxPageSize}`);
  const size = Math.min(askedSize, maxPageSize);
  const page = positiveInteger(request.query.get("page")) ?? 1;
  const last = Math.ceil(items.length / size);

  const relations = { ...(page > 1 && { prev: page - 1, first: 1 }), ...(page < last && { next: page + 1, last }) };
  const links = Object.entries(relations).map(([relation, target]) => {
    const query = new URLSearchParams(request.query);
    query.set("page", String(target));
    return `<${apiUrl}${request.path}?${query}>; rel="${relation}"`;
  });
  return {
    status: 200,
    headers: links.length > 0 ? { link: links.join(", ") } : {},
    json: items.slice((page - 1) * size, page * size).map(toJson),
  };
}

function positiveInteger(text: string | null): number | undefined {
  return /^[1-9]\d*$/.test(text ?? "") ? Number(text) : undefined;
}

/** `items` are in the order in which they were made. */
export function sorted<Item extends { updatedAt: string }>({ query }: Incoming, items: Item[], direction: string) {
  const byTime = (a: Item, b: Item) => Date.parse(a.updatedAt) - Date.parse(b.updatedAt);
  const ascending = query.get("sort") === "updated" ? items.toSorted(byTime) : items;
  return direction === "desc" ? ascending.toReversed() : ascending;
}

/** A list of comments heeds `direction` only beside `sort`. */
export const sortedComments = <Item extends { updatedAt: string }>(request: Incoming, items: Item[]) =>
  sorted(request, items, (request.query.has("sort") && request.query.get("direction")) || "asc");
