import type { Context } from "hono";
import { z } from "zod";
import { maxJsonNesting, nestsDeeperThan } from "../../lib/json.ts";
import { shorten } from "../../lib/text.ts";
import { refusal } from "./errors.ts";

export function validated<T>(schema: z.ZodType<T>, value: unknown): T {
  const parsed = schema.safeParse(value);
  if (!parsed.success) throw refusal(400, { message: shorten(z.prettifyError(parsed.error), 2000) });
  return parsed.data;
}

/** It fails at its end if the caller's attempt is over by then. */
export async function* bodyOf(c: Context): AsyncIterable<Uint8Array> {
  yield* (c.req.raw.body ?? []) as AsyncIterable<Uint8Array>;
  await c.get("caller")?.assertOpen();
}

export async function jsonBody<T>(c: Context, schema: z.ZodType<T>): Promise<T> {
  const body = await c.req.json().catch((error) => {
    throw error instanceof SyntaxError ? refusal(400, { message: "The body is not JSON." }) : error;
  });
  await c.get("caller")?.assertOpen();
  if (nestsDeeperThan(maxJsonNesting, body))
    throw refusal(400, { message: `The body is nested deeper than the limit of ${maxJsonNesting} levels.` });
  return validated(schema, body);
}
