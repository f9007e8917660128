import { type TokenLimitField, tokenLimitFieldSchema } from "../../../crds/run-api.ts";
import { RunError } from "../../../crds/verdict.ts";

/** How to reach a server that speaks OpenAI's chat completions. */
export interface ModelAccess {
  name: string;
  /** OpenAI's own, when absent. */
  baseUrl?: string;
  key?: string;
  tokenLimitField: TokenLimitField;
  /** The administrator's bound on a run. */
  maxTokens?: number;
}

/** Nothing when no model is named: a key alone may be there for another program. */
export function modelFromEnvironment(env: NodeJS.ProcessEnv): ModelAccess | undefined {
  const read = (variable: string) => env[variable]?.trim() || undefined;
  const [name, baseUrl, key] = ["TRIALRUN_MODEL", "OPENAI_BASE_URL", "OPENAI_API_KEY"].map(read);
  if (!name) return undefined;
  const refuse = (message: string) => new RunError("BadUsage", message);
  if (baseUrl && !(URL.canParse(baseUrl) && /^https?:\/\/[^@]*$/i.test(baseUrl)))
    throw refuse("OPENAI_BASE_URL must be an address with no login in it, such as http://localhost:8080/v1.");
  if (!baseUrl && !key)
    throw refuse("TRIALRUN_MODEL needs OPENAI_API_KEY, or OPENAI_BASE_URL for a server of your own.");
  const field = tokenLimitFieldSchema.default("max_completion_tokens").safeParse(read("TRIALRUN_TOKEN_LIMIT_FIELD"));
  if (!field.success) throw refuse(`TRIALRUN_TOKEN_LIMIT_FIELD must be ${tokenLimitFieldSchema.options.join(" or ")}.`);
  return { name, baseUrl, key, tokenLimitField: field.data };
}
