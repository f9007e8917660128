import { once } from "node:events";
import { rmSync } from "node:fs";
import { Session } from "node:inspector";
import { createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import type { MessagePort } from "node:worker_threads";
import { cannotAnswer, type Question } from "./protocol.ts";

/** The name of the symbol under which the main thread keeps its `answer` function on `process`. */
export const answerKey = "trialrun.probe";

export interface ListenerData {
  socketPath: string;
  /** Set to 1 once questions can be asked. */
  listening: Int32Array;
}

/** An event loop that does not turn for this long is blocked. */
const blockedMs = 400;
/** Native code cannot be interrupted. */
const interruptMs = 1500;

/** Runs in a thread of its own, so that it can answer for a main thread that is stuck. */
export function listen(main: MessagePort, { socketPath, listening }: ListenerData): void {
  const done = () => {
    Atomics.store(listening, 0, 1);
    Atomics.notify(listening, 0);
  };
  // A launcher may wait for its child for good, and is not waited for twice.
  let isOutOfReach = false;
  main.on("message", () => {
    isOutOfReach = false;
  });
  rmSync(socketPath, { force: true });
  createServer((socket) => {
    socket.on("error", () => {});
    socket.once("data", async (text) => {
      const answer = isOutOfReach ? undefined : await ask(main, String(text) === "stack" ? "stack" : "coverage");
      isOutOfReach = answer === undefined;
      socket.end(answer ?? cannotAnswer);
    });
  })
    .on("error", done)
    .listen(socketPath, done);
}

async function ask(main: MessagePort, question: Question): Promise<string | undefined> {
  const turned = once(main, "message", { signal: AbortSignal.timeout(blockedMs) });
  main.postMessage(question);
  return turned.then(
    () => "",
    () => interrupt(question),
  );
}

/** V8 evaluates an inspector's expression in the middle of whatever is running, on top of its stack. */
async function interrupt(question: Question): Promise<string | undefined> {
  const session = new Session();
  session.connectToMainThread();
  const expression = `process[Symbol.for("${answerKey}")]("${question}")`;
  const answered = new Promise<string | undefined>((resolve) =>
    session.post("Runtime.evaluate", { expression }, (error, reply) => resolve(error ? undefined : reply.result.value)),
  );
  try {
    return await Promise.race([answered, sleep(interruptMs, undefined)]);
  } finally {
    // Node announces at exit that it waits for a session which is still open.
    session.disconnect();
  }
}
