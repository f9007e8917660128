import type { Blobs } from "../store/blobs.ts";
import { daysIn, hashOf, nameOf, readSegment, type Segment, segmentsFolder } from "./segments.ts";

export interface Expected {
  /** The first segment that should be there, where earlier ones were removed on purpose. */
  from?: number;
  /** Of any segment, as known from elsewhere. It vouches for that one and all before it. */
  hash?: string;
}

export interface Verification {
  entries: number;
  last?: Pick<Segment, "number" | "hash">;
  problems: string[];
}

/** Reads every segment, and goes on past a problem. */
export async function verify(blobs: Blobs, { from = 1, hash }: Expected = {}): Promise<Verification> {
  const problems: string[] = [];
  const days = new Set<string>();
  let [entries, hasHash] = [0, false];
  let last: Segment | undefined;
  for await (const { key } of blobs.list(segmentsFolder)) {
    const name = nameOf(key);
    if (!name) problems.push(`${key} is no segment.`);
    if (!name || (!last && name.number < from)) continue;
    const segment = await readSegment(blobs, name);
    problems.push(...problemsOf(segment, last, from));
    entries += segment.lines.split("\n").length - 1;
    hasHash ||= segment.hash === hash;
    days.add(segment.day);
    last = segment;
  }
  // Listed last, since a writer marks a day before its first segment.
  for (const day of await daysIn(blobs)) days.delete(day);
  for (const day of days) problems.push(`The mark of the day ${day} is missing, so readers pass over that day.`);
  if (hash !== undefined && !hasHash)
    problems.push(`No segment has the hash ${hash}: the end was cut off, or the chain was made anew.`);
  return { entries, last: last && { number: last.number, hash: last.hash }, problems };
}

function* problemsOf(segment: Segment, before: Segment | undefined, from: number): Iterable<string> {
  const { key, number, previous, hash } = segment;
  const due = before ? before.number + 1 : from;
  if (hash !== hashOf(segment)) yield `${key} was changed or moved.`;
  if (number === due + 1) yield `Segment ${due} is missing.`;
  else if (number > due) yield `Segments ${due} to ${number - 1} are missing.`;
  else if (number < due) yield `${key} repeats a number, or is out of order.`;
  else if (before && previous !== before.hash) yield `${key} does not follow from the segment before it.`;
}
