import { z } from "zod";
import { messageOf } from "../../../lib/text.ts";
import { type ModelAccess, modelFromEnvironment } from "../../../runner/agents/model/access.ts";
import { failure, type Outcome, ok, undecided, warning } from "../check.ts";

const listSchema = z.array(z.object({ id: z.string() }));

/** Asks for the list of models, which costs no tokens. What a server says is never shown: it may quote the key. */
export async function model(signal: AbortSignal): Promise<Outcome> {
  let access: ModelAccess | undefined;
  try {
    access = modelFromEnvironment(process.env);
  } catch (error) {
    return failure(messageOf(error), "Correct that variable, or unset TRIALRUN_MODEL to run without a model.");
  }
  if (!access) return ok("None is named, so none is called");

  const { name, baseUrl: baseURL, key = "none" } = access;
  const { APIConnectionError, APIError, OpenAI } = await import("openai");
  const client = new OpenAI({ baseURL, apiKey: key, timeout: 20_000, maxRetries: 0, logLevel: "off" });
  const { host } = new URL(client.baseURL);
  const unlisted = (how: string) =>
    undecided(`${host} ${how} when asked for its models.`, "Check OPENAI_BASE_URL, which usually ends in /v1.");
  try {
    const models = listSchema.safeParse((await client.models.list({ signal })).data).data;
    if (!models?.length) return unlisted("gave no list");
    return models.some(({ id }) => id === name)
      ? ok(`${host} offers ${name}`)
      : warning(`${host} does not list ${name}.`, "Check TRIALRUN_MODEL, unless this server takes any name.");
  } catch (error) {
    if (error instanceof APIConnectionError) return failure(`${host} does not answer.`, "Check OPENAI_BASE_URL.");
    if (!(error instanceof APIError)) return unlisted("gave no list");
    if (error.status === 401) return failure(`${host} refuses the key.`, "Check OPENAI_API_KEY.");
    return unlisted(`answered ${error.status}`);
  }
}
