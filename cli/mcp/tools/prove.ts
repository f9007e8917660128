import { z } from "zod";
import { oneLine } from "../../../lib/text.ts";
import { dataField } from "../../../report/agent-data.ts";
import { Misuse } from "../../../runner/agents/model/tool.ts";
import { hearTake } from "../../../runner/agents/review/hear.ts";
import { type Recording, type Take, takeOf } from "../../../runner/agents/review/take.ts";
import { Checkout } from "../../../runner/project/checkout.ts";
import { withLocalSandbox } from "../../local-run.ts";
import { OutputFolder } from "../../output-folder.ts";
import { type Answer, type Facts, lines } from "../answer.ts";
import type { Duty } from "../job.ts";
import { trialLane } from "../jobs.ts";
import type { Choice } from "../live/live-side.ts";
import { workflowField } from "../live/workflow-text.ts";
import { findingFacts } from "../reports.ts";
import { runsCode, tool, waitSeconds } from "../tool.ts";
import type { Workspace } from "../workspace.ts";
import { describeFinding } from "./findings.ts";
import { session } from "./inputs.ts";

const headings: Record<NonNullable<Facts["proof"]>, string> = {
  introduced: "The change breaks these steps.",
  preexisting: "These steps fail with the change and without it.",
  fixed: "These steps fail without the change, and pass with it.",
  held: "The change breaks none of these steps.",
  open: "The replays could not tell.",
};

export const proveTool = tool({
  name: "prove",
  title: "Prove a recording",
  description:
    "Replays a session's recording from fresh data on new builds of head and base, again and again, and says whether the change introduced its failure, mended it, or found it there. A failure becomes a finding that replay takes. It also gives the steps as a workflow to paste into trialrun.yaml, so that every later run tries them. Steps that missed on the way are left out. A failure that rests on your own expectation, variables, mocks or scripts is reported and does not block.",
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
    return call.job(trialLane, async (duty) => {
      const answer = await hear(take, name, choice, workspace, duty);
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

async function hear(take: Take, name: string, choice: Choice, workspace: Workspace, duty: Duty): Promise<Answer> {
  const { dir, grants, redactor, reports } = workspace;
  const out = new OutputFolder(undefined);
  const heard = await withLocalSandbox({ head: choice.head, ...grants, ...duty }, redactor, async (environment) => {
    const checkout = await Checkout.open(dir, environment.scratch, environment.signal);
    const sources = await checkout.sources(choice.head, choice.base, []);
    return hearTake(environment, { sources, evidence: out }, take, name);
  }).catch(async (error) => {
    await out.discard();
    throw error;
  });
  const { report, outcome, detail, finding } = redactor.redactValue(heard);
  const kept = { report, out, head: choice.head && report.head.sha };
  await reports.keep(kept, "proof");
  const findings = await Promise.all(report.findings.map((finding) => describeFinding(finding, kept)));
  const attribution = report.findings.find(({ id }) => id === finding)?.attribution;
  const ofFinding = attribution === "preexisting" || attribution === "fixed" ? attribution : "introduced";
  const proof = outcome === "found" ? ofFinding : outcome;
  const text = lines(`PROOF: ${proof}. ${headings[proof]}`, ...dataField("why", detail), ...findings);
  return { text, proof, findings: findingFacts(report.findings) };
}
