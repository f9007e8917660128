import { setTimeout as sleep } from "node:timers/promises";
import type { z } from "zod";

/** Nothing when the text is not JSON of that shape. */
export function parseJson<T>(text: string, schema: z.ZodType<T>): T | undefined {
  try {
    return schema.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}

/** Nothing when a side or a page fails to answer in time. Reach is never worth failing or stalling a run for. */
export async function orNothing<T>(answer: Promise<T>, waitMs = 10_000): Promise<T | undefined> {
  const timer = new AbortController();
  try {
    return await Promise.race([answer, sleep(waitMs, undefined, { signal: timer.signal })]);
  } catch {
    return undefined;
  } finally {
    timer.abort();
  }
}
