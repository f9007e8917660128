import type { RequestStep } from "../../../../crds/step.ts";
import { type Answer, shows } from "../answer.ts";
import { leavesOf, listIn, subsetWith } from "../json.ts";
import type { Outcome } from "../outcome.ts";
import type { Prober } from "../prober.ts";
import { isRemoved, labelOf } from "../route.ts";
import { markIn } from "../samples.ts";
import { asWord } from "../words.ts";
import { toldInDocs, withdrawn, writes } from "./intent.ts";

const narrowing = /allow\w*|white_?list|valid\w*|sortable\w*|\.includes\(|\bnot in\b/;

/** An option changes base's reply, and head's is as if it were not given, or lacks a record that it should find. */
export function suspectIdleOption(
  prober: Prober,
  plain: Outcome,
  opted: Outcome,
  [name, value]: [string, string],
): void {
  const { route } = opted.call;
  const { head, base } = opted;
  if (!head?.isAccepted || !base?.isAccepted || !plain.head?.isAccepted || !plain.base?.isAccepted) return;
  if (opted.hasFailed || isRemoved(route)) return;

  const count = ({ json }: Answer) => listIn(json)?.items.length;
  const hasEffect = gist(plain.base) !== gist(base);
  const isIdle = hasEffect && gist(plain.head) === gist(head) && count(head) === count(plain.head);
  const isFilter = !/page|limit|size|offset|skip|start|sort|order|dir|cursor|top|take|count|^n$/i.test(name);
  const isKnownToBase = hasEffect || (/^(true|false)$/.test(value) && asWord(name).test(route.code.base ?? ""));
  const hidden = gist(base)
    .split(",")
    .findLast((word) => markIn(word) === word && shows(plain.head, word) && !shows(head, word));
  const isMissed = isKnownToBase && (isFilter || count(head) === 0) && hidden !== undefined;
  const expect = isIdle ? distinction(base, head, plain.base) : isMissed ? { text: hidden } : undefined;
  if (!expect) return;

  const { change } = prober.ground;
  const isUnread = route.code.head !== undefined && !asWord(name).test(route.code.head);
  const newDefault =
    isIdle && gist(head) === gist(base) ? `head does without "${name}" what base does with it` : undefined;
  // A value that we made up, such as a column to sort by, may rightly be missing from a new list of them.
  const isOffered = isFilter || /^\d+$/.test(value) || asWord(value).test(route.code.head ?? "");
  const intent =
    toldInDocs(change, [name]) ??
    (isUnread || route.code.head === undefined ? withdrawn(change, [name]) : undefined) ??
    (asWord(value).test(route.code.head ?? "") || /^\d+$/.test(value) ? undefined : withdrawn(change, [value])) ??
    newDefault ??
    (isOffered ? undefined : writes(change, narrowing));
  const what = isIdle ? "no longer has an effect" : "no longer finds a record";
  prober.suspect(`The option "${name}" of ${labelOf(route)} ${what}`, opted.steps, expect, intent);
}

/** What a reply shows, as far as it is the same from one request to the next and in any envelope. */
function gist({ json, text }: Answer): string {
  const items = listIn(json)?.items;
  const marks = items?.map((item) =>
    leavesOf(item)
      .map(({ value }) => markIn(value))
      .find(Boolean),
  );
  return marks?.some(Boolean)
    ? marks.join()
    : JSON.stringify(items ?? json ?? text).replace(/\d{4}-\d\d-\d\dT[\d:.]+/g, "");
}

/** An expectation that `wanted` meets and `other` does not. Words of our own are the steadiest. */
function distinction(wanted: Answer, other: Answer, plain: Answer): RequestStep["expect"] {
  const textsOf = ({ json, text }: Answer) => {
    const values =
      json === undefined ? text.slice(0, 20_000).split(/[\n<>]/) : leavesOf(json).map(({ value }) => value);
    const steady = values.filter(
      (one): one is string => typeof one === "string" && /^[\p{L} ,.'@-]{4,80}$/u.test(one) && text.includes(one),
    );
    return [...steady.flatMap((one) => markIn(one) ?? []).toReversed(), ...steady];
  };
  const extra = textsOf(other).find((text) => plain.text.includes(text) && !wanted.text.includes(text));
  if (extra) return { noText: extra };
  const missing = textsOf(wanted).find(
    (text) => !other.text.includes(text) && !plain.text.includes(text) && !markIn(text),
  );
  if (missing) return { text: missing };

  const list = listIn(wanted.json);
  const labels = (list?.items ?? []).flatMap(
    (item) =>
      leavesOf(item).find(({ value }) => markIn(value)) ??
      leavesOf(item).find(({ key }) => /name|title/.test(key)) ??
      [],
  );
  const placeOf = (label?: { value: unknown }) => other.text.indexOf(JSON.stringify(label?.value));
  const turn = labels.findLastIndex((label, index) => index > 0 && placeOf(label) < placeOf(labels[index - 1]));
  const pair = labels.slice(turn - 1, turn + 1).map(({ path, value }) => subsetWith(path, value));
  return list && turn > 0 && String(listIn(other.json)?.path) === String(list.path)
    ? { json: subsetWith(list.path, pair) }
    : undefined;
}
