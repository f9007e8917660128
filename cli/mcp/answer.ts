import type { CallToolResult } from "@modelcontextprotocol/sdk/types.js";
import { z } from "zod";
import { attributionSchema, findingKindSchema } from "../../crds/report.ts";
import { verdictSchema } from "../../crds/verdict-schemas.ts";
import type { Redactor } from "../../lib/redact.ts";
import { truncate } from "../../lib/text.ts";
import { asData, dataNotice } from "../../report/agent/data.ts";
import { Misuse } from "../../runner/agents/model/tool.ts";
import { errorReport } from "../../runner/engine/verdict/error-report.ts";

const maxTextLength = 60_000;
const maxImageBytes = 3 * 1024 * 1024;

const counts = z.object({ failed: z.int(), total: z.int() });

/** Structured content. Outside `text` it holds no word of the app's, so nothing in it needs a mark. */
export const factsSchema = z
  .object({
    text: z.string().describe("The whole answer, for clients that show only structured content"),
    job: z.string().describe("Present while the work is still running"),
    verdict: verdictSchema,
    reason: z.string(),
    score: z.int(),
    findings: z.array(
      z.object({
        id: z.string(),
        kind: findingKindSchema,
        attribution: attributionSchema,
        blocking: z.boolean(),
        replays: z.object({ head: counts, base: counts }),
      }),
    ),
    replay: z.enum(["passed", "failed", "blocked"]).describe("passed: the failure is gone"),
    session: z.string(),
    steps: z.array(z.object({ number: z.int(), blocked: z.boolean(), failures: z.array(findingKindSchema) })),
    proof: z.enum(["introduced", "preexisting", "fixed", "confirmed", "held", "open"]),
  })
  .partial();
export type Facts = z.infer<typeof factsSchema>;

/** What a tool has to say. Any text from the app or the branch in it is marked as data. */
export interface Answer extends Facts {
  text: string;
  /** A PNG. */
  image?: Buffer;
  isError?: boolean;
}

export const lines = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join("\n");

/** A `Misuse` is in our own words. Any other error may quote the branch. */
export function errorAnswer(error: unknown, redactor: Redactor): Answer {
  if (error instanceof Misuse) return { text: `ERROR: ${error.message}`, isError: true };
  const { reason, summary } = errorReport(error);
  return { text: `ERROR (${reason})\ncause: ${asData(redactor.redact(summary), 4000)}`, isError: true };
}

/**
 * Puts the notice above the first data mark. Only a notice before that mark counts as present, so an app cannot
 * suppress it by printing it.
 */
function withNotice(text: string): string {
  const mark = text.indexOf("<data");
  if (mark < 0 || text.slice(0, mark).includes(dataNotice)) return text;
  const line = text.lastIndexOf("\n", mark) + 1;
  return `${text.slice(0, line)}${dataNotice}\n${text.slice(line)}`;
}

/** Every answer passes through here, so that none skips redaction or the limits. */
export function resultOf(
  { image, isError, ...facts }: Answer,
  redactor: Redactor,
  isStructured: boolean,
): CallToolResult {
  const fits = image && image.length <= maxImageBytes;
  const text = lines(
    truncate(withNotice(redactor.redact(facts.text)), maxTextLength),
    image && !fits && `The screenshot is left out, since it is larger than ${maxImageBytes / 2 ** 20} MiB.`,
  );
  return {
    content: [
      { type: "text", text },
      ...(fits ? [{ type: "image" as const, mimeType: "image/png", data: image.toString("base64") }] : []),
    ],
    ...(isError ? { isError } : isStructured && { structuredContent: { ...facts, text } }),
  };
}
