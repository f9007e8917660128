import type { LimitFunction } from "p-limit";
import { z } from "zod";
import { oneLine, paragraphs, shorten } from "../../../lib/text.ts";
import { isAlone } from "../../engine/alone.ts";
import { usersOn } from "../../project/configs.ts";
import type { Side } from "../../side/side.ts";
import type { Crew } from "../crew.ts";
import { converse } from "../model/conversation.ts";
import { quoted } from "../model/quoted.ts";
import { tool } from "../model/tool.ts";
import { describeDiff, describeImpact, describeServices, diffLabel } from "../tools/briefing.ts";
import type { Background, Suspicion } from "./readers.ts";
import { type Recording, type Take, takesOf } from "./take.ts";
import { wholeInvestigatorInstructions } from "./whole-instructions.ts";
import { Workbench } from "./workbench.ts";
import { workbenchTools } from "./workbench-tools.ts";

const instructions = `You try one suspicion about a pull request on the running app, which has the change.
Your steps are recorded. Afterwards they are replayed from fresh data, with the change and without it, and that alone decides. Your words count for nothing.
So take the shortest way that a user would, and end on a step whose expectation says what should be true: it must fail with the change and hold without it. Behaviour that the author means to change is no fault. A crash, a 5xx or an error in a page needs no expectation.
A failure counts for most on the app as it is set up, so use variables, mocks and shell scripts only where there is no other way.
Click and fill controls by their accessible names. Keep ids with save, and write them as \${name}. The last page that you reach is shown to reviewers as a screenshot.`;

const conclusionSchema = z.strictObject({
  result: z.enum(["broken", "held", "cannot tell"]),
  title: z.string().optional().describe("If it is broken: what goes wrong, in one line"),
});
type Conclusion = z.infer<typeof conclusionSchema>;

export interface Inquiry {
  suspicion: Suspicion;
  /** Absent when the agent did not get to an end. */
  conclusion?: Conclusion;
  takes: Take[];
  recordings: Recording[];
}

/** A sub-agent with a fresh context tries a suspicion. What it performed stands, however its talk ends. */
export async function investigate(
  crew: Crew,
  suspicion: Suspicion,
  background: Background,
  { side, onBase }: { side: Side; onBase: LimitFunction },
): Promise<Inquiry> {
  crew.context.progress({ state: "doing", message: `A model tries: ${shorten(suspicion.what, 80)}` });
  const bench = new Workbench(crew, side);
  const conclusion = await crew.bestEffort(() =>
    converse(crew.model, crew.budget, {
      instructions: isAlone(crew.context.sides) ? wholeInvestigatorInstructions : instructions,
      opening: openingOf(crew, suspicion, background),
      tools: [...crew.reading, ...workbenchTools(crew, bench, onBase)],
      closing: tool("conclude", "Ends the investigation.", conclusionSchema, (done) => ({ done })),
      maxTurns: 25,
    }),
  );
  await bench.close();
  const title = shorten(oneLine(conclusion?.title ?? ""), 200) || undefined;
  const takes = takesOf(bench.recordings, conclusion?.result === "broken");
  return { suspicion, conclusion: conclusion && { ...conclusion, title }, takes, recordings: bench.recordings };
}

function openingOf(crew: Crew, { what, how = "", location }: Suspicion, { files, impact }: Background): string {
  const users = Object.keys(usersOn(crew.context.configs)).join("\n");
  return paragraphs([
    quoted("the suspicion", `${what}\n${how}\n${location ? `${location.file}:${location.line}` : ""}`.trim(), 2000),
    crew.description && quoted("the pull request's description", crew.description, 1500),
    quoted("services", describeServices(crew.specs.head), 2000),
    users && quoted("the config's users", users, 500),
    impact?.entries[0] && quoted("impact", describeImpact(impact), 2000),
    quoted(diffLabel(crew.context.sources), describeDiff(files, location?.file), 6000),
  ]);
}
