import { z } from "zod";
import type { Note, Place } from "../../../crds/report.ts";
import { mentions, oneLine, shorten } from "../../../lib/text.ts";
import type { Source } from "../../project/source.ts";
import { textAt } from "../tools/reading.ts";

const maxNotes = 3;
/** Models miscount by a line or two. */
const slack = 3;

export const remarkSchema = z.strictObject({
  text: z.string().min(1).describe("The fault and its effect, in one or two sentences"),
  file: z.string(),
  line: z.int().min(1),
  quote: z.string().describe("The code on that line"),
});
export type Remark = z.infer<typeof remarkSchema>;

export const isNear = (a?: Place, b?: Place): boolean =>
  a !== undefined && a.file === b?.file && Math.abs(a.line - b.line) <= slack;

/** The few remarks that quote a real line of head. `settled` are places on which a run has had its say. */
export async function notesOf(remarks: Remark[], head: Source, settled: Place[]): Promise<Note[]> {
  const notes: Note[] = [];
  for (const remark of remarks) {
    if (notes.length === maxNotes) break;
    const location = await quotedPlace(remark, head);
    const taken = [...settled, ...notes.map((note) => note.location)];
    if (location && !taken.some((place) => isNear(place, location)))
      notes.push({ text: shorten(oneLine(remark.text), 500), basis: "read", location });
  }
  return notes;
}

async function quotedPlace({ file, line, quote }: Remark, head: Source): Promise<Place | undefined> {
  const code = quote.trim().split("\n")[0] ?? "";
  if (!/\w\w/.test(code)) return undefined;
  const lines = (await textAt(head, file))?.split("\n") ?? [];
  const nearest = Array.from({ length: 2 * slack + 1 }, (_, index) => line + index - slack)
    .sort((a, b) => Math.abs(a - line) - Math.abs(b - line))
    .find((number) => mentions(lines[number - 1] ?? "", code));
  return nearest ? { file, line: nearest } : undefined;
}
