// How the log is stored. A store cannot append, so it is a chain of segments, each written once.

import { text } from "node:stream/consumers";
import { parseJson, valueAt } from "../../lib/json.ts";
import { digestOf } from "../../lib/token.ts";
import type { Blobs } from "../store/blobs.ts";
import type { StoredAuditEntry } from "./entry.ts";

export const segmentsFolder = "audit/segments";
/** An empty blob for each day that has segments, so that a reader need not list them all. */
const daysFolder = "audit/days";

export interface SegmentName {
  key: string;
  /** From 1, with no gaps. */
  number: number;
  /** No entry in it is later, and no later segment's is earlier. */
  sealedAt: number;
  day: string;
}

export interface Segment extends SegmentName {
  /** The hash of the segment before. */
  previous: string;
  hash: string;
  /** An entry on each. */
  lines: string;
}

const dayOf = (time: number) => new Date(time).toISOString().slice(0, 10);

export const hashOf = ({ key, previous, lines }: Pick<Segment, "key" | "previous" | "lines">): string =>
  digestOf(`${key}\n${previous}\n${lines}`);

/** The key holds the time too, so two writers that give out one number do not overwrite each other. */
export function segmentAfter(last: Segment | undefined, lines: string, now: number): Segment {
  const [number, sealedAt] = [(last?.number ?? 0) + 1, Math.max(now, last?.sealedAt ?? 0)];
  const day = dayOf(sealedAt);
  const key = `${segmentsFolder}/${day}/${String(number).padStart(12, "0")}-${sealedAt}.jsonl`;
  const linked = { key, previous: last?.hash ?? "", lines };
  return { ...linked, number, sealedAt, day, hash: hashOf(linked) };
}

export function nameOf(key: string): SegmentName | undefined {
  const [, day, number, sealedAt] = /\/(\d{4}-\d\d-\d\d)\/(\d{12})-(\d{1,15})\.jsonl$/.exec(key) ?? [];
  return day ? { key, day, number: Number(number), sealedAt: Number(sealedAt) } : undefined;
}

export async function writeSegment(blobs: Blobs, segment: Segment, last: Segment | undefined): Promise<void> {
  const { key, day, previous, hash, lines } = segment;
  if (day !== last?.day) await blobs.put(`${daysFolder}/${day}`, "");
  await blobs.put(key, `${JSON.stringify({ previous, hash })}\n${lines}`);
}

/** As it is, without a check. What is missing of it is empty. */
export async function readSegment(blobs: Blobs, name: SegmentName): Promise<Segment> {
  const content = await blobs.open(name.key);
  const whole = content ? await text(content) : "";
  const end = whole.indexOf("\n") + 1;
  const header = parseJson(whole.slice(0, end));
  const field = (key: string) => /^[a-f0-9]{64}$/.exec(String(valueAt(header, key)))?.[0] ?? "";
  return { ...name, previous: field("previous"), hash: field("hash"), lines: whole.slice(end) };
}

export async function daysIn(blobs: Blobs): Promise<string[]> {
  const days: string[] = [];
  for await (const { key } of blobs.list(daysFolder)) days.push(key.slice(daysFolder.length + 1));
  return days;
}

async function* namesOn(blobs: Blobs, day: string): AsyncIterable<SegmentName> {
  for await (const { key } of blobs.list(`${segmentsFolder}/${day}`)) {
    const name = nameOf(key);
    if (name) yield name;
  }
}

export async function lastSegment(blobs: Blobs): Promise<Segment | undefined> {
  for (const day of (await daysIn(blobs)).reverse()) {
    let last: SegmentName | undefined;
    for await (last of namesOn(blobs, day));
    if (last) return readSegment(blobs, last);
  }
  return undefined;
}

/** It passes over a damaged line. `verify` tells of those. */
export async function* entriesSince(blobs: Blobs, since: Date): AsyncIterable<StoredAuditEntry> {
  const start = since.getTime();
  for (const day of (await daysIn(blobs)).filter((each) => each >= dayOf(start))) {
    for await (const name of namesOn(blobs, day)) {
      if (name.sealedAt < start) continue;
      for (const entry of (await readSegment(blobs, name)).lines.split("\n").map(parseJson)) {
        if (Date.parse(String(valueAt(entry, "time"))) >= start) yield entry as StoredAuditEntry;
      }
    }
  }
}
