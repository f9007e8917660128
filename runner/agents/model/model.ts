import OpenAI, { APIConnectionError, APIConnectionTimeoutError, APIError } from "openai";
import type { TokenLimitField } from "../../../crds/run-api.ts";
import { formatDuration } from "../../../lib/duration.ts";
import type { Redactor } from "../../../lib/redact.ts";
import { messageOf, oneLine, shorten } from "../../../lib/text.ts";
import type { ModelAccess } from "./access.ts";
import { type Budget, Setback } from "./budget.ts";
import { bodyOf, type Call, callsIn, completionSchema, type Dialect, type Transcript } from "./wire.ts";

/** Below the five minutes after which Node's fetch gives up by itself. */
const callMs = 280_000;
const charactersPerToken = 3.5;
/** Reasoning counts as part of a reply. */
const replyTokens = { least: 512, modest: 2048, most: 16_000, shareOfBudget: 1 / 50 };

const estimate = (value: unknown) => Math.ceil(JSON.stringify(value).length / charactersPerToken);

/** The server turned one request down. Another may be shorter, or may not upset it. */
class RequestRefused extends Setback {}

/** The request does not fit the model's context. */
export class ContextOverflow extends RequestRefused {}

export interface Reply {
  /** Empty when the model said nothing of use. */
  calls: Call[];
  extras?: object;
}

/** What servers differ in. It starts with the defaults, and adapts to this server's refusals. */
interface Quirks {
  dialect: Dialect;
  tokenLimitField: TokenLimitField;
  maxReply: number;
}

/** Asks a model which tools to call next. Whatever goes wrong with it is a `Setback`. */
export class Model {
  readonly name: string;
  readonly #client: OpenAI;
  readonly #redactor: Redactor;
  #quirks: Quirks;
  #hasCalledFunction = false;
  /** Set once there is no point in asking again. */
  #outage: Setback | undefined;

  constructor({ name, baseUrl, key, tokenLimitField }: ModelAccess, redactor: Redactor) {
    if (key) redactor.add(key);
    this.name = name;
    this.#redactor = redactor;
    this.#client = new OpenAI({ baseURL: baseUrl, apiKey: key ?? "none", timeout: callMs, logLevel: "off" });
    this.#quirks = { dialect: "functions", tokenLimitField, maxReply: replyTokens.most };
  }

  /** A model that answers in prose is asked again, and held to a schema. */
  async next(transcript: Transcript, budget: Budget): Promise<Reply> {
    const reply = await this.#ask(transcript, budget);
    if (this.#quirks.dialect === "json") return reply;
    this.#hasCalledFunction ||= reply.calls.length > 0;
    if (reply.calls.length > 0) return reply;
    const again = await this.#ask(transcript, budget, "json").catch((error) =>
      error instanceof RequestRefused ? reply : Promise.reject(error),
    );
    if (!this.#hasCalledFunction && again.calls.length > 0) this.#quirks = { ...this.#quirks, dialect: "json" };
    return again;
  }

  async #ask(transcript: Transcript, budget: Budget, dialect?: Dialect): Promise<Reply> {
    if (this.#outage) throw this.#outage;
    const quirks = { ...this.#quirks, ...(dialect && { dialect }) };
    const body = this.#redactor.redactValue(bodyOf(transcript, quirks.dialect));
    const fair = Math.max(replyTokens.least, Math.round(budget.allowance.tokens * replyTokens.shareOfBudget));
    const [input, output] = [estimate(body), Math.min(fair, quirks.maxReply)];
    const settle = budget.reserve(input, output);
    let answer: unknown;
    try {
      const request = { ...body, model: this.name, [quirks.tokenLimitField]: output };
      // The SDK leaves a listener on its signal, and does not heed it while it waits to try again.
      const signal = AbortSignal.any([budget.signal]);
      answer = await budget.within(this.#client.chat.completions.create(request, { signal }));
    } catch (error) {
      settle({ input: 0, output: 0 });
      budget.signal.throwIfAborted();
      const change = quirksShownBy(error, quirks, this.#hasCalledFunction);
      if (!change || dialect) throw this.#setbackOf(error);
      this.#quirks = { ...this.#quirks, ...change };
      return this.#ask(transcript, budget);
    }

    const { data } = completionSchema.safeParse(answer);
    const { prompt_tokens = 0, completion_tokens = 0 } = data?.usage ?? {};
    settle({ input: prompt_tokens || input, output: completion_tokens || estimate(data?.choices[0].message ?? "") });
    if (!data) throw this.#goDown("The model's server does not answer with a chat completion.");
    const [{ message, finish_reason }] = data.choices;
    if (message.refusal || finish_reason === "content_filter")
      throw new Setback(`The model refused: ${brief(message.refusal ?? "its content filter stopped the reply")}`);
    const extras = { reasoning_content: message.reasoning_content ?? undefined };
    return { calls: callsIn(message, transcript.turns.length), extras };
  }

  #setbackOf(error: unknown): Setback {
    if (error instanceof APIConnectionTimeoutError)
      return this.#goDown(`The model did not answer within ${formatDuration(callMs)}.`);
    if (error instanceof APIConnectionError) return this.#goDown(`The model cannot be reached: ${brief(error.cause)}`);
    const said = `The model's server answered: ${brief(error)}`;
    if (!(error instanceof APIError) || ![400, 413, 422, 500].includes(error.status)) return this.#goDown(said);
    return isOverflow(error) ? new ContextOverflow(said) : new RequestRefused(said);
  }

  #goDown(message: string): Setback {
    this.#outage ??= new Setback(message);
    return this.#outage;
  }
}

const brief = (said: unknown) => shorten(oneLine(messageOf(said)), 200);

const isOverflow = ({ status, message }: APIError) =>
  status === 413 || /context[ _](size|length|window)|(prompt|input) is too long/i.test(message);

/** What to do otherwise, when a server names a part of the request that it does not take. Each change is made once. */
function quirksShownBy(error: unknown, quirks: Quirks, hasCalledFunction: boolean): Partial<Quirks> | undefined {
  if (!(error instanceof APIError) || ![400, 422, 500].includes(error.status)) return undefined;
  const says = (pattern: RegExp) => pattern.test(error.message);
  if (quirks.maxReply > replyTokens.modest && says(/context|too large|at most|maximum|less than/i))
    return { maxReply: replyTokens.modest };
  // Some servers count the tokens of the functions in this message, which is no objection to them.
  if (isOverflow(error)) return undefined;
  if (quirks.tokenLimitField === "max_completion_tokens" && says(/max_completion_tokens/))
    return { tokenLimitField: "max_tokens" };
  if (quirks.dialect === "functions" && !hasCalledFunction && says(/tool|function/i)) return { dialect: "json" };
  return undefined;
}
