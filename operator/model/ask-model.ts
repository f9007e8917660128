import { relayedHeader } from "../../crds/run-api.ts";
import { TooLarge } from "../../lib/bytes.ts";
import { parseDuration } from "../../lib/duration.ts";
import { parseJson, valueAt } from "../../lib/json.ts";
import { type Redactor, redactionMark } from "../../lib/redact.ts";
import { messageOf, oneLine, shorten } from "../../lib/text.ts";
import { readSecret } from "../kube/secrets.ts";
import type { ModelSettings } from "../settings.ts";
import { askUpstream, below, type UpstreamReply } from "../upstream/ask.ts";
import type { ChatCall } from "./chat-request.ts";
import { fullUsage, noUsage, type Usage, usageOf } from "./usage.ts";

const maxReplyBytes = 4 * 2 ** 20;
const retryHeaders = ["retry-after", "retry-after-ms", "x-should-retry"];

export type Answer = { status: number; headers?: Record<string, string>; usage: Usage } & (
  | { completion: string }
  | { error: { message: string; code: string } }
);

export const failure = (status: number, code: string, message: string, usage = noUsage): Answer => ({
  status,
  error: { message, code },
  usage,
});

/** The one place that knows the model's key. No answer holds it. */
export async function askModel(
  model: ModelSettings,
  call: ChatCall,
  { redactor, left }: { redactor: Redactor; left: AbortSignal },
): Promise<Answer> {
  const hasLeft = (usage: Usage) => failure(499, "runner_left", "The runner has left.", usage);
  if (left.aborted) return hasLeft(noUsage);
  const key = (await readSecret(model.keyFile, redactor)) ?? "";
  const timeout = AbortSignal.timeout(parseDuration(model.timeout));
  try {
    const reply = await askUpstream(below(model.baseUrl, "/chat/completions"), {
      authorization: key ? `Bearer ${key}` : undefined,
      body: call.body,
      maxBytes: maxReplyBytes,
      signal: AbortSignal.any([left, timeout]),
    });
    return answerFrom(reply, call, key, redactor);
  } catch (error) {
    // The server may bill for what it had written when it was cut off.
    const usage = fullUsage(call);
    if (left.aborted) return hasLeft(usage);
    if (timeout.aborted) return failure(504, "timeout", `The model did not answer within ${model.timeout}.`, usage);
    if (error instanceof TooLarge)
      return failure(502, "bad_reply", `The model's reply was dropped. ${error.message}`, usage);
    return failure(502, "unreachable", `The model's server cannot be reached: ${redactor.redact(messageOf(error))}`);
  }
}

function answerFrom(reply: UpstreamReply, call: ChatCall, key: string, redactor: Redactor): Answer {
  const { statusCode: status } = reply;
  const body = parseJson(reply.text);
  const headers: Record<string, string> = { [relayedHeader]: "true" };
  if (status === 200 && body && Array.isArray(valueAt(body, "choices"))) {
    // Written anew, so that no escape of the server's own hides a secret.
    return { status, headers, completion: redactor.redact(JSON.stringify(body)), usage: usageOf(call, body) };
  }

  // A key may be too short for the redactor, and a server may show its ends around a mask.
  const safe = (text: string) =>
    shorten(oneLine(redactor.redact(key ? text.replaceAll(key, redactionMark) : text)), 1000).replace(
      /[\w-]*\*{3,}[\w-]*/g,
      redactionMark,
    );
  const textAt = (...paths: string[]) =>
    paths.map((path) => valueAt(body, path)).find((value) => typeof value === "string");
  const said = safe(
    textAt("error.message", "error", "message", "detail") ?? (body ? JSON.stringify(body) : reply.text),
  );
  if (status < 400) {
    const message = `The model's server answered ${status} with no completion. Check the Helm value model.baseUrl. ${said}`;
    return failure(502, "bad_reply", message.trim());
  }
  for (const name of retryHeaders) {
    const value = reply.headers[name];
    if (typeof value === "string" && value === safe(value)) headers[name] = value;
  }
  const message = status === 401 ? "The model's server refused the key. Check the Helm value model.keySecret." : said;
  const code = safe(textAt("error.code", "error.type") ?? "upstream_error");
  return { ...failure(Math.min(status, 599), code, message || `The model's server answered ${status}.`), headers };
}
