import { isMap } from "../../../../crds/lenient-read.ts";
import type { Call } from "../call.ts";
import { leavesOf, withValue } from "../json.ts";
import type { Kit } from "../kit.ts";
import { isAcceptedByBoth, type Outcome } from "../outcome.ts";
import type { Prober } from "../prober.ts";
import { type Resource, saving, validCalls } from "../resource.ts";
import { fieldsOf, isItem, labelOf, type Route } from "../route.ts";
import { suspectStaleValue, suspectSurvival } from "../suspicions/effect.ts";
import { marksOf, suspectLoss } from "../suspicions/read-back.ts";
import { suspectRefusal } from "../suspicions/refusal.ts";

/** Creates, updates and deletes a record beside another, and reads both back after each write. */
export async function liveThrough(kit: Kit, resource: Resource): Promise<void> {
  const { create, lists, reads, updates, remove } = resource;
  const { prober } = kit;
  const readers = await validCalls(kit, [...reads, ...lists]);
  if (readers.length === 0) return;
  if (create) await checkCreate(kit, create, readers);
  for (const update of updates) await checkUpdate(kit, create, update, readers);
  if (create && remove && prober.isOpen(remove)) await checkDelete(kit, create, remove, readers);
}

async function readAll(prober: Prober, readers: Call[]): Promise<Outcome[]> {
  const outcomes: Outcome[] = [];
  for (const reader of readers) outcomes.push(await prober.send(reader));
  return outcomes;
}

function suspectAll(prober: Prober, write: Outcome, reads: Outcome[], what: string): void {
  for (const read of isAcceptedByBoth(write) ? reads : []) {
    suspectRefusal(prober, read);
    suspectLoss(prober, write, read, reads, what);
  }
}

async function checkCreate(kit: Kit, route: Route, readers: Call[]): Promise<void> {
  const { prober } = kit;
  const records = (await validCalls(kit, [route, route])).map((call) =>
    saving(
      kit,
      call,
      readers.map((one) => one.route),
    ),
  );
  prober.begin(`save two records with ${labelOf(route)} and read them back`);
  // A read before the write fills any cache that the write should clear.
  await readAll(
    prober,
    readers.filter((reader) => !isItem(reader.route)),
  );
  const made: Outcome[] = [];
  for (const { call, aim } of records) {
    const write = await prober.send(call);
    made.push(write);
    if (made.length > 1) suspectRefusal(prober, write);
    suspectAll(prober, write, await readAll(prober, readers.map(aim)), "a record that was saved");
  }
  const [first, record] = [made[0], records[0]];
  if (first && record)
    suspectAll(prober, first, await readAll(prober, readers.map(record.aim)), "a record once another is saved");
}

async function checkUpdate(kit: Kit, create: Route | undefined, route: Route, readers: Call[]): Promise<void> {
  const { prober } = kit;
  const [valid, creation] = await validCalls(kit, create ? [route, create] : [route]);
  if (!valid) return;
  const { call, aim } = creation
    ? saving(kit, creation, [route, ...readers.map((one) => one.route)])
    : { call: undefined, aim: (one: Call) => one };
  prober.begin(`change a record with ${labelOf(route)} and read it back`);
  if (call && !isAcceptedByBoth(await prober.send(call))) return;
  let before = await readAll(prober, readers.map(aim));
  const apply = async (body: unknown) => {
    const update = await prober.send(aim({ ...valid, body }));
    const after = await readAll(prober, readers.map(aim));
    const [read] = after;
    if (read && (isItem(read.call.route) || !isItem(route))) suspectStaleValue(prober, update, read, before[0]?.head);
    before = after;
    return { update, after };
  };

  const whole = await apply(valid.body);
  suspectAll(prober, whole.update, whole.after, `what ${labelOf(route)} saved`);
  const raised = await apply(
    withScalars(
      valid,
      (value, choices) => choices?.find((one) => one !== value) ?? (typeof value === "number" ? value + 1 : true),
    ),
  );
  // `false` and `0` are the values that a careless default swallows.
  const cleared = await apply(
    withScalars(valid, (value, choices) => (choices ? value : typeof value === "number" ? 0 : false)),
  );
  const latest = [cleared, raised].find(({ update }) => isAcceptedByBoth(update))?.update ?? whole.update;

  const [field] = Object.keys(fieldsOf(route)).toReversed();
  if (route.method !== "PATCH" || !field || !isMap(valid.body) || Object.keys(valid.body).length < 2) return;
  const part = await apply({ [field]: valid.body[field] });
  if (isAcceptedByBoth(latest)) suspectRefusal(prober, part.update);
  if (isAcceptedByBoth(part.update))
    suspectAll(prober, latest, part.after, `the fields that ${labelOf(route)} leaves out`);
}

function withScalars({ route, body }: Call, change: (value: unknown, choices?: unknown[]) => unknown): unknown {
  return leavesOf(body).reduce((changed, { path, key, value }) => {
    const choices = fieldsOf(route)[key]?.enum;
    const isScalar = (choices ?? typeof value !== "string") && !/(id|version)$/i.test(key);
    return isScalar ? withValue(changed, path, change(value, choices)) : changed;
  }, body);
}

async function checkDelete(kit: Kit, create: Route, route: Route, readers: Call[]): Promise<void> {
  const { prober } = kit;
  const [removal, ...creations] = await validCalls(kit, [route, create, create, create]);
  const records = creations.map((call) => saving(kit, call, [route, ...readers.map((one) => one.route)]));
  const [, doomed] = records;
  if (!removal || !doomed?.call.save) return;
  prober.begin(`delete one of three records with ${labelOf(route)}`);
  const made = await readAll(
    prober,
    records.map(({ call }) => call),
  );
  const [, victim] = made;
  if (!victim || !made.every(isAcceptedByBoth)) return;
  await readAll(prober, readers.map(doomed.aim));
  const removed = await prober.send(doomed.aim(removal));
  suspectRefusal(prober, removed);
  if (!isAcceptedByBoth(removed)) return;
  for (const read of await readAll(prober, readers.map(doomed.aim)))
    suspectSurvival(prober, removed, read, marksOf(victim));

  // A second delete finds nothing, which is where an index of -1 takes another record.
  await prober.send(doomed.aim(removal));
  for (const [index, record] of records.entries()) {
    const write = made[index];
    if (write && record !== doomed)
      suspectAll(prober, write, await readAll(prober, readers.map(record.aim)), "a record once another is deleted");
  }
}
