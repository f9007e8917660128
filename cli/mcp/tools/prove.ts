import { z } from "zod";
import { oneLine } from "../../../lib/text.ts";
import { Misuse } from "../../../runner/agents/model/tool.ts";
import { type Recording, type Take, takeOf } from "../../../runner/agents/review/take.ts";
import { lines } from "../answer.ts";
import { trialLane } from "../jobs.ts";
import { proofOf } from "../live/proof.ts";
import { workflowField } from "../live/workflow-text.ts";
import { runsCode, tool, waitSeconds } from "../tool.ts";
import { session } from "./inputs.ts";

export const proveTool = tool({
  name: "prove",
  title: "Prove a recording",
  description:
    "Replays a session's recording from fresh data on new builds of head and base, again and again, and says whether the change introduced its failure, mended it, or found it there. With no change, it confirms the failure on head alone. A failure becomes a finding that replay takes. It also gives the steps as a workflow to paste into trialrun.yaml, so that every later run tries them. Steps that missed on the way are left out. A failure that rests on your own expectation, variables, mocks or scripts is reported and does not block.",
  input: {
    session,
    name: z.string().trim().min(1).max(120).describe("What should be true, such as: an order needs no note"),
    lastStep: z.int().min(1).optional().describe("The number of the step to end on. The last one unless given"),
    waitSeconds,
  },
  facts: ["proof", "findings"],
  annotations: { ...runsCode, openWorldHint: true },
  use({ session, lastStep, ...input }, workspace, call) {
    const { sessions, jobs, redactor } = workspace;
    const { id, recording, choice, staging } = sessions.get(session);
    const busy = jobs.busyIn(id);
    if (busy) throw new Misuse(`${id} is still at work. Wait for the job ${busy.id}, and call prove again.`);
    const take = takeUpTo(recording, lastStep);
    const name = oneLine(input.name);
    return call.job(trialLane, async (job) => {
      const answer = await proofOf(take, name, choice, workspace, job);
      return { ...answer, text: lines(answer.text, workflowField(take, name, staging.user, redactor)) };
    });
  },
});

function takeUpTo(recording: Recording, end = recording.sights.length): Take {
  const { sights, loginLength } = recording;
  if (sights.length <= loginLength) throw new Misuse("Nothing is recorded yet. Call perform first.");
  if (end <= loginLength || end > sights.length)
    throw new Misuse(`lastStep must be from ${loginLength + 1} to ${sights.length}.`);
  return takeOf(recording, sights[end - 1]);
}
