import { stringify } from "yaml";
import { z } from "zod";
import type { Fix } from "../../../crds/report.ts";
import { oneLine, paragraphs, shorten } from "../../../lib/text.ts";
import { isAlone } from "../../engine/alone.ts";
import type { Docket } from "../../engine/findings/docket.ts";
import type { Filed } from "../../engine/findings/finding.ts";
import { lostSecret } from "../../engine/replay.ts";
import type { Down } from "../../engine/start/startup-trial.ts";
import { isExcused } from "../../memory/dismissals.ts";
import type { Crew } from "../crew.ts";
import { converse } from "../model/conversation.ts";
import { quoted } from "../model/quoted.ts";
import { tool } from "../model/tool.ts";
import { describeDiff, diffLabel, type FileDiff } from "../tools/briefing.ts";
import { applyPatch, replacementsSchema } from "./patch.ts";
import { Rejection, validate } from "./validate.ts";

const maxFindings = 3;
const maxTries = 2;

const task = `Write the smallest patch that mends the cause and keeps what the author set out to do.
Your patch is built and run against the reproduction, the declared workflows and the project's tests. Only a patch that passes is offered to the author. Do not special-case the failing input.`;

const patchSchema = z.strictObject({
  summary: z.string().min(1).describe("What the patch does, in one sentence"),
  edits: replacementsSchema,
});

/** Gives the gravest findings a patch, where one passes. Nothing else about a finding changes. */
export async function fixFindings(crew: Crew, docket: Docket, files: FileDiff[], down: Down): Promise<void> {
  const wanted = docket.introduced
    .filter(({ finding, reproduction }) => !isExcused(finding) && !lostSecret(reproduction))
    .slice(0, maxFindings);
  if (wanted.length === 0) return;
  const obstacle = obstacleTo(crew);
  if (obstacle) return crew.noteProblem(`No patch was tried, since ${obstacle}.`);
  for (const filed of wanted) {
    crew.context.progress({ state: "doing", message: `A model writes a patch: ${shorten(filed.finding.title, 80)}` });
    const fix = await crew.bestEffort(() => writeFix(crew, filed, files, down));
    if (fix) filed.finding.fix = fix;
  }
}

function obstacleTo({ context, specs, spareSides }: Crew): string | undefined {
  if (!context.sandbox.isolation.isolated) return "the app is not isolated";
  if (spareSides < 1) return "no third side may exist";
  const image = specs.head.find(({ container, isFromBranch }) => container && isFromBranch);
  return image && `the service ${image.name} runs an image, which a patch would have to be built into`;
}

function writeFix(crew: Crew, filed: Filed, files: FileDiff[], down: Down): Promise<Fix | undefined> {
  const { sources, redactor, recorder, progress } = crew.context;
  const { finding, reproduction } = filed;
  const withhold = (reason: string) =>
    crew.account.withheld.push({ finding: finding.id, reason: shorten(oneLine(reason), 500) });
  let tries = 0;
  const propose = tool("propose_patch", "Builds a patch and tries it.", patchSchema, async ({ summary, edits }) => {
    const patch = await applyPatch(sources.head, edits, redactor);
    progress({ state: "doing", message: `Trying a patch: ${shorten(oneLine(summary), 80)}` });
    try {
      const checked = await validate(crew, patch.source, reproduction, down);
      const path = await recorder.file(`${finding.id}/fix.patch`, patch.diff);
      return { done: { summary: shorten(oneLine(summary), 300), patch: path, edits: patch.edits, checked } };
    } catch (error) {
      withhold(error instanceof Rejection ? error.message : "It could not be tried to the end");
      if (!(error instanceof Rejection)) throw error;
      tries += 1;
      if (tries === maxTries) return { done: undefined };
      return `It does not pass. The next patch starts from head again.\n${quoted("why", paragraphs([error.message, error.log]), 4000)}`;
    }
  });
  const { title, expected, actual, location, log, steps } = finding;
  return converse<Fix | undefined>(crew.model, crew.budget, {
    instructions: `${isAlone(sources) ? "The app has a fault" : "A pull request broke something"}, and replays have proved it. ${task}`,
    opening: paragraphs([
      quoted("the failure", stringify({ title, expected, actual, location, log, steps }), 6000),
      crew.description && quoted("the pull request's description", crew.description, 1500),
      quoted(diffLabel(sources), describeDiff(files, location?.file), 12_000),
    ]),
    tools: [...crew.reading, propose],
    closing: tool("give_up", "Ends without a patch.", z.strictObject({}), () => ({ done: undefined })),
    maxTurns: 15,
  });
}
