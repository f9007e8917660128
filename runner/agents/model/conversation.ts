import { sum } from "../../../lib/lists.ts";
import { paragraphs, truncate } from "../../../lib/text.ts";
import { type Budget, Setback } from "./budget.ts";
import { ContextOverflow, type Model, type Reply } from "./model.ts";
import { aboutData } from "./quoted.ts";
import { Misuse, type Tool, type ToolResult } from "./tool.ts";
import type { Call, Transcript, Turn } from "./wire.ts";

export interface Task<T> {
  instructions: string;
  opening: string;
  tools: Tool<T>[];
  /** The tool that ends the task. On the last turn it is the only one. */
  closing: Tool<T>;
  maxTurns: number;
}

const maxWastedTurns = 3;
/** Of tool results, in characters. Beyond it the oldest are forgotten, which keeps a context small. */
const maxRemembered = 40_000;
const leastRemembered = 1000;
const forgotten = "[This result is no longer shown.]";

/** One agent's work from a fresh context: it calls tools until one of them ends the task. */
export async function converse<T>(model: Model, budget: Budget, task: Task<T>): Promise<T> {
  const turns: Turn[] = [];
  const instructions = paragraphs([task.instructions, aboutData, "Answer only by calling tools."]);
  let wasted = 0;
  for (let left = task.maxTurns; left > 0; left -= 1) {
    const tools = left > 1 ? [...task.tools, task.closing] : [task.closing];
    const { calls, extras } = await askWhatFits(model, { instructions, opening: task.opening, tools, turns }, budget);
    const turn: Turn = { calls: [], extras };
    let isUseful = false;
    for (const call of calls) {
      const result = await carryOut(call, tools);
      if (!(result instanceof Misuse) && typeof result !== "string") return result.done;
      isUseful ||= typeof result === "string";
      turn.calls.push({ ...call, result: typeof result === "string" ? result : truncate(result.message, 2000) });
    }
    wasted = isUseful ? 0 : wasted + 1;
    if (wasted >= maxWastedTurns) throw new Setback("The model's replies could not be used.");
    const last = turn.calls.at(-1);
    if (last && left <= 4) last.result += `\n\nFew turns are left. End with ${task.closing.name} soon.`;
    if (last) turns.push(turn);
    forgetOldest(turns, maxRemembered);
  }
  throw new Setback(`The model did not come to an end in ${task.maxTurns} turns.`);
}

/** The API does not tell the size of a context, so results are halved until they fit. */
async function askWhatFits(model: Model, transcript: Transcript, budget: Budget): Promise<Reply> {
  try {
    return await model.next(transcript, budget);
  } catch (error) {
    const remembered = sum(rememberedCalls(transcript.turns).map(({ result }) => result.length));
    if (!(error instanceof ContextOverflow) || remembered < leastRemembered) throw error;
    forgetOldest(transcript.turns, Math.floor(remembered / 2));
    return askWhatFits(model, transcript, budget);
  }
}

async function carryOut<T>({ name, input }: Call, tools: Tool<T>[]): Promise<ToolResult<T> | Misuse> {
  const chosen = tools.find((tool) => tool.name === name);
  if (!chosen) return new Misuse(`There is no such tool. There are: ${tools.map((tool) => tool.name).join(", ")}.`);
  return chosen.use(input).catch((error) => (error instanceof Misuse ? error : Promise.reject(error)));
}

const rememberedCalls = (turns: Turn[]) =>
  turns.flatMap(({ calls }) => calls).filter(({ result }) => result !== forgotten);

function forgetOldest(turns: Turn[], limit: number): void {
  let room = limit;
  for (const [age, call] of rememberedCalls(turns).toReversed().entries()) {
    room -= call.result.length;
    if (room < 0) call.result = age > 0 ? forgotten : truncate(call.result, limit);
  }
}
