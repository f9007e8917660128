import { z } from "zod";
import { valueAt } from "../../lib/json.ts";
import type { ChatCall } from "./chat-request.ts";

export interface Usage {
  inputTokens: number;
  outputTokens: number;
  /** The server did not say. */
  estimated?: boolean;
}

export const noUsage: Usage = { inputTokens: 0, outputTokens: 0 };

const bytesPerToken = 3;
const estimate = (text: string) => Math.ceil(Buffer.byteLength(text) / bytesPerToken);

/** Some servers give zeros for what they have not counted. */
const count = z.int().min(1).optional().catch(undefined);
const reportedSchema = z.object({ prompt_tokens: count, completion_tokens: count, total_tokens: count }).catch({});

/** What a call costs if its reply is as long as it may be. */
export const fullUsage = ({ body, replyTokens }: ChatCall): Usage => ({
  inputTokens: estimate(body),
  outputTokens: replyTokens,
  estimated: true,
});

export function usageOf({ body }: ChatCall, reply: object): Usage {
  const { prompt_tokens, completion_tokens, total_tokens = 0 } = reportedSchema.parse(valueAt(reply, "usage"));
  const inputTokens = prompt_tokens ?? estimate(body);
  const written = completion_tokens ?? estimate(JSON.stringify(valueAt(reply, "choices") ?? ""));
  // Some count a model's thoughts only in the total.
  const outputTokens = Math.max(written, total_tokens - inputTokens);
  return { inputTokens, outputTokens, estimated: !prompt_tokens || !completion_tokens };
}

export const tokensOf = ({ inputTokens, outputTokens }: Usage): number => inputTokens + outputTokens;
