import type { Context } from "hono";
import { z } from "zod";
import type { Settings } from "../settings.ts";
import { notice, notices } from "./notice.ts";

export function queryOf<T>(c: Context, deps: { settings: Settings }, schema: z.ZodType<T>): T {
  const parsed = schema.safeParse(c.req.query());
  if (!parsed.success) throw notice(c, deps, notices.badQuery(z.prettifyError(parsed.error)));
  return parsed.data;
}
