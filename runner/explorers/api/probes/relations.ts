import type { Kit } from "../kit.ts";
import { type Resource, saving, validCalls } from "../resource.ts";
import { isItem, labelOf, outlineOf, paramsOf, type Route } from "../route.ts";
import { suspectIdleAction } from "../suspicions/effect.ts";

const maxRelated = 6;

/** Takes a new record through each action under it, such as `POST /orders/{id}/cancel`, and then through all in turn. */
export async function tryActions(kit: Kit, { create, reads, lists }: Resource, working: Route[]): Promise<void> {
  const { prober } = kit;
  const under = `${outlineOf(create?.path ?? "")}/{}/`;
  const actions = working
    .filter((route) => route.method !== "GET" && outlineOf(route.path).startsWith(under) && !isItem(route))
    .slice(0, maxRelated);
  if (!create || actions.length === 0) return;
  const sequences = [
    ...actions.map((action) => [action, action]),
    ...(actions.length > 1 ? [actions, actions.toReversed()] : []),
  ];
  for (const sequence of sequences) {
    const [creation, read, ...calls] = await validCalls(kit, [create, reads[0] ?? lists[0] ?? create, ...sequence]);
    if (!creation || !read) return;
    const { call, aim } = saving(kit, creation, [read.route, ...sequence]);
    prober.begin(`take a new record through ${[...new Set(sequence)].map(labelOf).join(", ")}`);
    await prober.send(call);
    let before = await prober.send(aim(read));
    for (const action of calls) {
      const done = await prober.send(aim(action));
      const after = await prober.send(aim(read));
      // From the second action on, a new rule about their order may be at work.
      if (action === calls[0] && isItem(read.route)) suspectIdleAction(prober, done, before, after);
      before = after;
    }
  }
}

/** Deletes a record that others point to, and reads those. */
export async function deleteReferenced(kit: Kit, { remove }: Resource, working: Route[]): Promise<void> {
  const { prober, records } = kit;
  if (!remove) return;
  const [removal, ...calls] = await validCalls(kit, [
    remove,
    ...working.filter(({ method }) => method === "POST" || method === "GET"),
  ]);
  const reference = removal?.params[paramsOf(remove.path).at(-1) ?? ""];
  const dependents = calls.filter(
    ({ route, params, body }) => route.method === "POST" && JSON.stringify([params, body]).includes(`"${reference}"`),
  );
  if (!removal || dependents.length === 0) return;
  prober.begin(`delete a record that others point to with ${labelOf(remove)}`);
  for (const call of [...dependents.slice(0, maxRelated), removal]) await prober.send(call);
  let isSpoilt = false;
  for (const call of calls.filter(({ route }) => route.method === "GET").slice(0, 2 * maxRelated)) {
    const { hasFailed } = await prober.send(call);
    isSpoilt ||= hasFailed && !isItem(call.route);
  }
  records.forget();
  if (isSpoilt) prober.restart();
}
