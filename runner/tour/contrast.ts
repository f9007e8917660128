import type { Observation } from "../session/observation.ts";

const comparedLength = 20_000;

function outcomeOf({ replies = [], page, command, calls }: Observation): string {
  const parts = [
    ...replies.map((reply) => `${reply?.status} ${reply?.text}`).sort(),
    page?.url,
    page?.text,
    command?.exit?.code,
    command?.stdout,
    command?.stderr,
    ...calls.map(({ host, request }) => `${host} ${request}`).sort(),
  ];
  return parts.map((part) => String(part).slice(0, comparedLength)).join("\n");
}

const withoutStamps = (text: string) => text.replace(/\d{4}-\d\d-\d\d[T ][\d:.]+|\d+:\d\d(:\d\d)?|[\w+/-]{12,}/g, "");
const withoutNumbers = (text: string) => withoutStamps(text).replace(/\w*\d\w*/g, "");

/** From 0 to 3: how much of what the sides gave differs beyond stamps and numbers. It only ranks what to compare. */
export function contrastOf(head: Observation, base: Observation): number {
  const [ours, theirs] = [outcomeOf(head), outcomeOf(base)];
  if (ours === theirs) return 0;
  return 1 + [withoutStamps, withoutNumbers].filter((mask) => mask(ours) !== mask(theirs)).length;
}
