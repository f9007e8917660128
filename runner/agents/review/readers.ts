import { z } from "zod";
import type { Impact, Note, Place } from "../../../crds/report.ts";
import { inTurns } from "../../../lib/lists.ts";
import { oneLine, paragraphs, plural, shorten } from "../../../lib/text.ts";
import { isAlone } from "../../engine/alone.ts";
import type { Teachings } from "../../memory/teachings.ts";
import type { Source } from "../../project/source.ts";
import { textAt } from "../../project/texts.ts";
import type { Crew } from "../crew.ts";
import { converse } from "../model/conversation.ts";
import { quoted } from "../model/quoted.ts";
import { tool } from "../model/tool.ts";
import { describeDiff, describeImpact, describeServices, diffLabel, type FileDiff } from "../tools/briefing.ts";
import { describeTeachings } from "../tools/teachings.ts";
import { isNear, type Remark, remarkSchema } from "./notes.ts";
import { portionSize, portionsOf } from "./portions.ts";
import { wholeReaderInstructions } from "./whole-instructions.ts";

const maxSuspicions = 5;
const maxPerReader = 20;

const instructions = `You review a pull request. Crashes and failing tests are found without you. Look for what breaks quietly: state that is lost, a wrong amount, a check that is skipped, a caller or another service that relied on the old behaviour. Follow the impact well beyond the changed lines.
Raise a suspicion for what running the app could show. Another agent tries each on the real app. If the change adds something that users see, raise one that asks to reach it, through any login or flag, so that reviewers get a screenshot.
Write a note only for a real fault that no run would show, such as a swallowed exception, a broken contract between services or a breach of the team's conventions. Say nothing of style or of what the author means to change. Most changes deserve no note.`;

const reportSchema = z.strictObject({
  suspicions: z
    .array(
      z.strictObject({
        what: z.string().min(1).describe("What a user would see go wrong, in one sentence"),
        how: z.string().optional().describe("How to try it"),
        file: z.string().optional(),
        line: z.int().min(1).optional(),
      }),
    )
    .describe(`At most ${maxSuspicions}, the gravest first`),
  notes: z.array(remarkSchema).optional(),
});

export interface Suspicion {
  what: string;
  how?: string;
  location?: Place;
}

/** What is known of the change before a model reads it. */
export interface Background {
  files: FileDiff[];
  impact?: Impact;
  /** Where changed code already fails in production. */
  production: Note[];
  /** The titles of what has been found without a model. */
  known: string[];
  teachings: Teachings;
}

/** Has the change read, by several readers at once if it is large. */
export async function readChange(
  crew: Crew,
  background: Background,
): Promise<{ suspicions: Suspicion[]; remarks: Remark[] }> {
  const { sources } = crew.context;
  const subject = isAlone(sources) ? "repository" : "change";
  const { portions, unread } = portionsOf(background.files);
  if (unread.length > 0)
    crew.noteProblem(
      `The ${subject} is too large to read whole. Left out: ${plural(unread.length, "file")}, from ${unread[0]}.`,
    );
  const common = briefingOf(crew, background);
  const read = (portion: FileDiff[]) =>
    converse(crew.model, crew.budget, {
      instructions: isAlone(sources) ? wholeReaderInstructions : instructions,
      opening: paragraphs([
        common,
        describeTeachings(background.teachings, portion),
        portions.length > 1 && `Other readers have the rest of the ${isAlone(sources) ? "code" : "diff"}.`,
        quoted(diffLabel(sources), describeDiff(portion), 2 * portionSize),
      ]),
      tools: crew.reading,
      closing: tool("report", "Ends the review.", reportSchema, (done) => ({ done })),
      maxTurns: 12,
    });
  const reports = await Promise.all(portions.map((portion) => crew.bestEffort(() => read(portion))));

  const suspicions: Suspicion[] = [];
  for (const { what, how, file, line } of inTurns(
    reports.map((report) => report?.suspicions.slice(0, maxPerReader) ?? []),
  )) {
    if (suspicions.length === maxSuspicions) break;
    const location = await placeIn(sources.head, file, line);
    const suspicion = { what: shorten(oneLine(what), 300), how, location };
    const isRepeat = (other: Suspicion) =>
      other.what === suspicion.what || (portions.length > 1 && isNear(other.location, location));
    if (!suspicions.some(isRepeat)) suspicions.push(suspicion);
  }
  return { suspicions, remarks: inTurns(reports.map((report) => report?.notes?.slice(0, maxPerReader) ?? [])) };
}

function briefingOf({ context, specs, description }: Crew, background: Background): string {
  const { files, impact, production, known } = background;
  const part = (what: string, text: string | undefined, limit: number) => text && quoted(what, text, limit);
  return paragraphs([
    part("the pull request's description", description, 4000),
    part("services", describeServices(specs.head), 2000),
    part(isAlone(context.sources) ? "files" : "changed files", files.map(({ path }) => path).join("\n"), 3000),
    part("impact", impact && describeImpact(impact), 5000),
    part("failures of shipped code", production.map(({ text }) => text).join("\n"), 2000),
    part("already found, so not to be raised", known.join("\n"), 2000),
  ]);
}

async function placeIn(head: Source, file?: string, line?: number): Promise<Place | undefined> {
  if (!file || !line) return undefined;
  return line <= ((await textAt(head, file))?.split("\n").length ?? 0) ? { file, line } : undefined;
}
