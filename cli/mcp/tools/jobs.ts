import { factsSchema } from "../answer.ts";
import { tool, waitSeconds } from "../tool.ts";
import { handle } from "./inputs.ts";

const job = handle.describe("As STILL RUNNING named it");

const wait = tool({
  name: "wait",
  title: "Wait for a job",
  description:
    "Waits for a call that answered STILL RUNNING, and gives its result. It may answer STILL RUNNING itself: call it again. A run usually takes a few minutes.",
  input: { job, waitSeconds },
  facts: factsSchema.keyof().options,
  use: (input, { jobs }, call) => call.watch(jobs.get(input.job)),
});

const cancel = tool({
  name: "cancel",
  title: "Cancel a job",
  description: "Stops a call that answered STILL RUNNING, and removes what it had started.",
  input: { job },
  annotations: { readOnlyHint: false, destructiveHint: false, idempotentHint: true },
  use(input, { jobs }) {
    const found = jobs.get(input.job);
    if (found.isOver) return { text: `${found.id} had already ended. Call wait for its result.` };
    found.cancel();
    return { text: `${found.id} is cancelled.` };
  },
});

export const jobTools = [wait, cancel];
