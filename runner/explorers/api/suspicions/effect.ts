import { type Answer, shows } from "../answer.ts";
import { leavesOf, listIn, subsetWith, valueAt } from "../json.ts";
import { bothRead, isAcceptedByBoth, type Outcome } from "../outcome.ts";
import type { Prober } from "../prober.ts";
import { labelOf } from "../route.ts";
import { markIn } from "../samples.ts";
import { namesOf, toldInDocs, writes } from "./intent.ts";
import { locking, type Mark, renamed } from "./read-back.ts";

/** An action changes the record on base, and leaves it just as it was on head. */
export function suspectIdleAction(prober: Prober, action: Outcome, before: Outcome, after: Outcome): void {
  if (!isAcceptedByBoth(action) || !bothRead(before) || !bothRead(after)) return;
  const changes = (role: "head" | "base") =>
    leavesOf(after[role]?.json).filter(
      ({ path, value }) => value !== valueAt(before[role]?.json, path) && !/\d{4}/.test(String(value)),
    );
  // A field that head's replies lack may have been renamed, or moved to a route of its own.
  const effect = changes("base").find(({ path }) => valueAt(after.head?.json, path) !== undefined);
  if (!effect || changes("head").length > 0) return;
  const { change } = prober.ground;
  const { route } = action.call;
  const intent =
    toldInDocs(change, [...namesOf(route), effect.key]) ??
    (action.head?.status === 202
      ? "head only promises to do it"
      : writes(change, /\bown\b|yourself|queue\w*|pending|approv\w+/));
  prober.suspect(
    `${labelOf(route)} no longer has an effect`,
    after.steps,
    { json: subsetWith(effect.path, effect.value) },
    intent,
  );
}

/** A number, a flag or a choice that an update set: base's read has the new value, and head's still has the old. */
export function suspectStaleValue(prober: Prober, update: Outcome, read: Outcome, before: Answer | undefined): void {
  if (!isAcceptedByBoth(update) || !bothRead(read)) return;
  const sent = leavesOf(update.call.body).filter(({ value }) => !markIn(value));
  const stale = leavesOf(read.base?.json).find(({ key, path, value }) => {
    const [now, earlier] = [valueAt(read.head?.json, path), valueAt(before?.json, path)];
    return (
      sent.some((one) => one.key === key && one.value === value) &&
      now !== undefined &&
      now === earlier &&
      String(now) !== String(value) &&
      Number(now) !== Number(value)
    );
  });
  if (!stale) return;
  const { change } = prober.ground;
  const intent =
    toldInDocs(change, [stale.key]) ??
    renamed(update, [{ field: stale.key, word: "" }]) ??
    writes(change, locking) ??
    writes(change, /Math\.max|\bmax\(|clamp/);
  const title = `${labelOf(update.call.route)} no longer sets "${stale.key}"`;
  prober.suspect(title, read.steps, { json: subsetWith(stale.path, stale.value) }, intent);
}

/** After a delete, base's read has lost the record and head's still has it. */
export function suspectSurvival(prober: Prober, removal: Outcome, read: Outcome, marks: Mark[]): void {
  const { head, base } = read;
  if (!isAcceptedByBoth(removal) || !base || base.status >= 500 || !head?.isAccepted || read.hasFailed) return;
  const kept = marks.find(({ word }) => head.text.includes(word));
  if (!kept || marks.some(({ word }) => shows(base, word))) return;
  const { change } = prober.ground;
  const isList = listIn(head.json)?.items.some((item) => JSON.stringify(item).includes(kept.word));
  // A list that still has a record which head marks as deleted has most likely missed the change.
  const soft =
    isList && /"(is_?)?deleted(_?at)?": ?("|true|1)/i.test(head.text)
      ? undefined
      : writes(change, /soft.?delet\w*|deleted_?at|is_?deleted|archiv\w+|trash\w*|cancell?ed|tombstone|restor\w+/);
  const intent =
    soft ??
    (removal.head?.status === 202 ? "head only promises to delete it" : undefined) ??
    toldInDocs(change, ["DELETE", "deleted"]);
  prober.suspect(
    `${labelOf(read.call.route)} still shows a record that was deleted`,
    read.steps,
    { noText: kept.word },
    intent,
  );
}
