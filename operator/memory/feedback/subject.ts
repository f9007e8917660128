import type { z } from "zod";
import { dismissedSchema } from "../../../crds/memory.ts";
import type { Finding, Note } from "../../../crds/report.ts";
import { shorten } from "../../../lib/text.ts";

/** What can be dismissed. */
const subjectSchema = dismissedSchema.omit({ reason: true, origin: true });
export type Subject = z.infer<typeof subjectSchema>;

const maxTextLength = 500;
const maxPlaceLength = 1000;

/** Cut short, it would match other code or none. */
const whole = (text: string | undefined) => (text && text.length <= maxPlaceLength ? text : undefined);

const placeOf = ({ location, code }: Note | Finding) => ({ file: whole(location?.file), code: whole(code) });

export const findingSubject = (finding: Finding): Subject => ({
  id: finding.id,
  subject: "finding",
  text: shorten(finding.title, maxTextLength),
  ...placeOf(finding),
});

/** Notes about the run have no id. */
export function noteSubject(note: Note): Subject | undefined {
  const { id = "", text, rule } = note;
  if (!/^\w{1,40}$/.test(id)) return undefined;
  return { id, subject: "note", text: shorten(text, maxTextLength), ...placeOf(note), rule: whole(rule?.id) };
}

/** The hidden last line of a line comment, so that feedback can be understood from GitHub alone. */
export const tagOf = (subject: Subject): string =>
  `\n\n<!-- trialrun about ${Buffer.from(JSON.stringify(subject)).toString("hex")} -->`;

/** All that Trialrun posts begins so. Its author does not tell, since a token may be a maintainer's own. */
export const looksOurs = (body: string): boolean => body.startsWith("<!-- trialrun");

/** Anyone can imitate a tag, so the caller must check the author. */
export function subjectIn(body: string): Subject | undefined {
  const [, hex] = (looksOurs(body) && /\n<!-- trialrun about ([a-f0-9]+) -->\s*$/.exec(body)) || [];
  try {
    return hex ? subjectSchema.parse(JSON.parse(Buffer.from(hex, "hex").toString())) : undefined;
  } catch {
    return undefined;
  }
}
