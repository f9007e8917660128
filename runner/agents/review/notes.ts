import { z } from "zod";
import type { Note, Place } from "../../../crds/report.ts";
import { mentions, oneLine, shorten } from "../../../lib/text.ts";
import { dismissalOfNote } from "../../memory/dismissals.ts";
import { readNote, type WeighedNote } from "../../memory/notes.ts";
import { scopeOf } from "../../memory/rules/scope.ts";
import type { Teachings } from "../../memory/teachings.ts";
import type { Source } from "../../project/source.ts";
import { textAt } from "../../project/texts.ts";

const maxNotes = 3;
/** Models miscount by a line or two. */
const slack = 3;

export const remarkSchema = z.strictObject({
  text: z.string().min(1).describe("The fault and its effect, in one or two sentences"),
  file: z.string(),
  line: z.int().min(1),
  quote: z.string().describe("The code on that line"),
  rule: z.string().optional().describe("The id of the team's rule that the line breaks, if it breaks one"),
});
export type Remark = z.infer<typeof remarkSchema>;

export const isNear = (a?: Place, b?: Place): boolean =>
  a !== undefined && a.file === b?.file && Math.abs(a.line - b.line) <= slack;

/**
 * The few remarks that quote a real line of head, and any number that the team has turned down. `settled` are places on
 * which a run has had its say, though not on whether they keep to a rule.
 */
export async function notesOf(
  remarks: Remark[],
  head: Source,
  settled: Place[],
  { rules, dismissed: known }: Teachings,
): Promise<WeighedNote[]> {
  const notes: Note[] = [];
  const turnedDown: WeighedNote[] = [];
  for (const remark of remarks) {
    const lines = (await textAt(head, remark.file))?.split("\n") ?? [];
    const location = quotedPlace(remark, lines);
    const rule = rules.find(({ id, quiets }) => !quiets && id === remark.rule?.replace(/[[\]\s]/g, ""));
    if (!location || (rule && !scopeOf(rule)(location.file))) continue;
    const note = readNote(shorten(oneLine(remark.text), 500), location, lines[location.line - 1] ?? "", rule);
    const dismissed = dismissalOfNote(note, known, lines);
    const taken = [...(rule ? [] : settled), ...notes.map((one) => one.location)];
    if (dismissed) turnedDown.push({ ...note, dismissed });
    else if (notes.length < maxNotes && !taken.some((place) => isNear(place, location))) notes.push(note);
  }
  return [...notes, ...turnedDown];
}

function quotedPlace({ file, line, quote }: Remark, lines: string[]): Place | undefined {
  const code = quote.trim().split("\n")[0] ?? "";
  if (!/\w\w/.test(code)) return undefined;
  const nearest = Array.from({ length: 2 * slack + 1 }, (_, index) => line + index - slack)
    .sort((a, b) => Math.abs(a - line) - Math.abs(b - line))
    .find((number) => mentions(lines[number - 1] ?? "", code));
  return nearest ? { file, line: nearest } : undefined;
}
