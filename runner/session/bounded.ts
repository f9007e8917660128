import { truncate } from "../../lib/text.ts";
import type { Output } from "../supervisor/client.ts";
import type { Observation } from "./observation.ts";

const keptText = 100_000;
const keptItems = 200;

/** An observation at a size that can be kept for every step of every pass. Each cut of a text is marked. */
export function bounded(observation: Observation): Observation {
  const { replies, exchanges, command, page, output, calls, spans } = observation;
  return {
    ...observation,
    replies: replies?.map((reply) => reply && { ...reply, text: cut(reply.text) }),
    exchanges: exchanges?.map(({ reply, ...rest }) => ({
      ...rest,
      reply: reply?.text ? { ...reply, text: cut(reply.text) } : reply,
    })),
    command: command && { ...command, stdout: cut(command.stdout), stderr: cut(command.stderr) },
    page: page && { ...page, text: cut(page.text) },
    output: latest(output),
    calls: calls.slice(0, keptItems),
    spans: spans.slice(0, keptItems),
  };
}

const cut = (text: string) => truncate(text, keptText);

function latest(output: Output[]): Output[] {
  let room = keptText;
  const first = output.findLastIndex(({ text }) => {
    room -= text.length;
    return room < 0;
  });
  const cutOff = output[first];
  if (!cutOff) return output;
  return [{ ...cutOff, text: `[earlier output dropped]\n${cutOff.text.slice(-room)}` }, ...output.slice(first + 1)];
}
