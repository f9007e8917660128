import { text } from "node:stream/consumers";
import { type Context, Hono } from "hono";
import { z } from "zod";
import { TooLarge, upTo } from "../../lib/bytes.ts";
import { parseJson } from "../../lib/json.ts";
import { shorten } from "../../lib/text.ts";
import { modelCallEntry } from "../audit/model-call.ts";
import { type Answer, askModel, failure } from "../model/ask-model.ts";
import { chatCall, chatRequestSchema } from "../model/chat-request.ts";
import { TokenLedger } from "../model/ledger.ts";
import { fullUsage, tokensOf } from "../model/usage.ts";
import { modelFor } from "../policy.ts";
import { bodyOf } from "./bodies.ts";
import type { WithCaller } from "./caller.ts";
import type { ServerDeps } from "./deps.ts";

export const maxRequestBytes = 2 * 2 ** 20;

/** OpenAI's chat API, for one model and within an attempt's budget. */
export function modelRoutes({ settings, store, redactor, log, audit, metrics }: ServerDeps) {
  const ledger = new TokenLedger(store);

  async function relay(c: Context<WithCaller>, onAnswer: (answer: Answer) => void): Promise<Answer> {
    const { caller } = c.var;
    const left = c.req.raw.signal;
    const { model, whyNot } = modelFor(settings, caller.grant);
    if (!model) return failure(403, "no_model", `No model serves this run: ${whyNot}.`);
    const request = chatRequestSchema.safeParse(parseJson(await text(upTo(maxRequestBytes, bodyOf(c)))));
    if (!request.success) return failure(400, "invalid_request", shorten(z.prettifyError(request.error), 2000));

    const call = chatCall(model, request.data);
    const limits = { budget: model.maxTokens, atMost: fullUsage(call) };
    const answer = await ledger.spend(caller, limits, async () => {
      const answer = await askModel(model, call, { redactor, left });
      onAnswer(answer);
      return answer;
    });
    const spent = `The run has used the ${model.maxTokens} tokens of the Helm value model.maxTokens.`;
    return answer ?? failure(402, "budget_spent", spent);
  }

  return new Hono<WithCaller>().post("/chat/completions", async (c) => {
    const startedAt = Date.now();
    let isRecorded = false;
    // As soon as the model has answered, since the ledger may yet fail.
    const record = (answer: Answer) => {
      if (!isRecorded) audit.record(modelCallEntry(c.var.caller, settings.model?.name, answer, Date.now() - startedAt));
      isRecorded = true;
    };
    const answer = await relay(c, record).catch((error) => {
      if (error instanceof TooLarge)
        return failure(413, "request_too_large", `The body may have ${maxRequestBytes} bytes.`);
      throw error;
    });
    record(answer);
    const { status, usage } = answer;
    metrics.modelTokens.inc(tokensOf(usage));
    const { run, attempt, grant } = c.var.caller;
    const error = "error" in answer ? answer.error : undefined;
    const call = { run, attempt, repository: grant.repository, model: settings.model?.name };
    // A server's message may quote the prompt, so only its code is logged.
    log.info({ ...call, status, code: error?.code, ...usage, ms: Date.now() - startedAt }, "A model call");

    // An error is both OpenAI's and the run API's `Refusal`.
    const body =
      "completion" in answer
        ? answer.completion
        : JSON.stringify({ error: { ...answer.error, type: answer.error.code }, message: answer.error.message });
    return new Response(body, { status, headers: { ...answer.headers, "content-type": "application/json" } });
  });
}
