import type { Change } from "../../change.ts";
import { type Answer, shows } from "../answer.ts";
import { leavesOf, listIn, subsetWith, valueAt } from "../json.ts";
import { bothRead, isAcceptedByBoth, type Outcome } from "../outcome.ts";
import type { Prober } from "../prober.ts";
import { labelOf } from "../route.ts";
import { markIn } from "../samples.ts";
import { asWord } from "../words.ts";
import { addedLines, type Sign, toldInDocs, withdrawn, writes } from "./intent.ts";

/** A made-up word that a write put in a field. */
export interface Mark {
  field: string;
  word: string;
}

const paging = /limit|page|size|max|offset|cursor|slice|\[.*:.*\]|order|sort|reverse|unshift|take/i;
export const locking = /immutable|read.?only|cannot be changed|editable|updatable/;
const hiding =
  /\bdrafts?\b|published|archived|approved|pending|moderat\w+|visib\w+|hidden|private|\bowner\w*|expire\w*|\bactive\b|queue\w*/;
const reshaping =
  /hash|mask|redact|encrypt|truncat|excerpt|preview|summar|sanitiz|escape|slugif|\.slice\(|substring|\[:\w+\]|\bomit|exclude/;

export function marksOf({ call }: Pick<Outcome, "call">): Mark[] {
  return leavesOf(call.body).flatMap(({ key, value }) => {
    const word = markIn(value);
    return word && !/pass|secret|token/i.test(key) ? [{ field: key, word }] : [];
  });
}

/** What `write` saved shows in base's `read` and not in head's. `reads` are all that were made, this one among them. */
export function suspectLoss(prober: Prober, write: Outcome, read: Outcome, reads: Outcome[], what: string): void {
  if (!isAcceptedByBoth(write) || !bothRead(read) || !read.head || prober.of(read.call.route).losesData) return;
  const marks = marksOf(write);
  const lost = marks.filter(({ word }) => read.base?.text.includes(word) && !shows(read.head, word));
  const [first] = lost;
  if (!first) return;
  const { change } = prober.ground;
  const isWhole = !marks.some(({ word }) => shows(read.head, word));
  const isKeyThere = leavesOf(read.head.json).some(({ key }) => key === first.field);
  const isEmpty = listIn(read.head.json)?.items.length === 0;
  const intent =
    toldInDocs(
      change,
      lost.map(({ field }) => field),
    ) ??
    (write.head?.status === 202 ? "head only promises to save it" : undefined) ??
    renamed(write, lost) ??
    (isWhole && (isKeyThere || isEmpty)
      ? ofMissingRecord(change, read, first)
      : ofMissingField(change, { write, reads, mark: first, isKeyThere }));
  prober.of(read.call.route).losesData = !intent;
  prober.suspect(`${labelOf(read.call.route)} no longer shows ${what}`, read.steps, { text: first.word }, intent);
}

export function renamed({ call: { route } }: Outcome, lost: Mark[]): Sign {
  const { head, base } = route.code;
  const gone = lost.find(({ field }) => head && base && asWord(field).test(base) && !asWord(field).test(head));
  return gone && `head's route no longer takes "${gone.field}"`;
}

function ofMissingRecord(change: Change, read: Outcome, { field }: Mark): Sign {
  const isMasked = leavesOf(read.head?.json).some(
    ({ key, value }) => key === field && /\*\*|…|\.\.\.|redacted/i.test(String(value)),
  );
  // A list may be meant to leave out records in some state, such as those that are done.
  const states = leavesOf(read.base?.json).filter(
    ({ key, value }) => typeof value === "boolean" || /^(status|state)$/.test(key),
  );
  const state = [...new Set(states.map(({ key }) => key))].find((key) => change.introduces(asWord(key)));
  return (
    ofPaging(change, read) ??
    (state && `the change adds a use of "${state}"`) ??
    writes(change, hiding) ??
    writes(change, locking) ??
    (isMasked ? `head masks "${field}"` : undefined)
  );
}

/** Head's list has the length of a page, so the record may be on another. */
export function ofPaging(change: Change, { head, base, call }: Outcome): Sign {
  const length = listIn(head?.json)?.items.length ?? 0;
  const size = asWord(String(length));
  const isStated = size.test(call.route.code.head ?? "") || change.introduces(size);
  const isPage = length >= 2 && (isStated || length % 5 === 0 || length === listIn(base?.json)?.items.length);
  return isPage && addedLines(change).some((line) => paging.test(line))
    ? "the change touches paging or order"
    : undefined;
}

interface MissingField {
  write: Outcome;
  reads: Outcome[];
  mark: Mark;
  isKeyThere: boolean;
}

function ofMissingField(change: Change, { write, reads, mark: { field, word }, isKeyThere }: MissingField): Sign {
  if (!isKeyThere && reads.some(({ head }) => shows(head, word))) return `another route still shows "${field}"`;
  if (!isKeyThere && !shows(write.head, word)) return `head's replies no longer have "${field}"`;
  const named = change.introduces(asWord(field)) && !isKeyThere ? `the change adds "${field}"` : undefined;
  const isPersonal = /mail|phone|address|author|owner|user/i.test(field) ? withdrawn(change, [field]) : undefined;
  return (
    named ??
    isPersonal ??
    writes(change, reshaping) ??
    writes(change, locking) ??
    (isKeyThere ? undefined : (withdrawn(change, [field]) ?? `head's replies to reads no longer have "${field}"`))
  );
}

/** Text that is not ASCII came back whole from base, and damaged from head. */
export function suspectGarbling(prober: Prober, write: Outcome, read: Outcome, text: string): void {
  const holds = (answer?: Answer) => leavesOf(answer?.json).some(({ value }) => value === text);
  const echo = leavesOf(read.base?.json).find(({ value }) => value === text);
  const word = markIn(text);
  if (!echo || !word || !isAcceptedByBoth(write) || !bothRead(read) || holds(read.head)) return;
  const damaged = valueAt(read.head?.json, echo.path);
  if (typeof damaged !== "string" || !damaged.includes(word) || !/\uFFFD|Ã|\?\?/.test(damaged)) return;
  prober.suspect(`${labelOf(read.call.route)} damages text that is not ASCII`, read.steps, {
    json: subsetWith(echo.path, text),
  });
}
