import type { Note, Place, Report } from "../../crds/report.ts";
import type { Rule } from "../../crds/rule.ts";
import { sha256 } from "../../lib/hash.ts";
import { mentions, messageOf, plural } from "../../lib/text.ts";
import { Change } from "../explorers/change.ts";
import type { Sources } from "../project/source.ts";
import { codeOf, type Dismissal, dismissalOfNote } from "./dismissals.ts";
import { type Breach, breachesOf } from "./rules/breaches.ts";
import { scopeOf } from "./rules/scope.ts";
import type { Teachings } from "./teachings.ts";

const maxOfRules = 3;
const maxDismissed = 20;
const maxProblems = 10;

/** A note, and whether the team has turned it down before. */
export type WeighedNote = Note & { dismissed?: Dismissal };

/** Its id depends on neither the wording nor the line number, so that a dismissal still matches later. */
export function readNote(text: string, location: Place, line: string, rule?: Rule): Note {
  const code = codeOf(line);
  const id = sha256(JSON.stringify([location.file, code, rule?.id])).slice(0, 10);
  return {
    id,
    text,
    basis: "read",
    location,
    code,
    ...(rule && { rule: { id: rule.id, text: rule.text, origin: rule.origin } }),
  };
}

/** What rules say of a change with no model: a note for each rule and file, at the first line that is not dismissed. */
export async function ruleNotes({ rules, dismissed: known }: Teachings, sources: Sources): Promise<WeighedNote[]> {
  if (rules.length === 0) return [];
  const isQuieted = ({ piece, file }: Breach) =>
    rules.some((rule) => rule.quiets && mentions(rule.text, piece) && piece.length > 3 && scopeOf(rule)(file));
  const breaches = (await breachesOf(rules, await Change.between(sources), sources)).filter((one) => !isQuieted(one));

  const turnedDown: WeighedNote[] = [];
  const standing: { first: Breach; more: number }[] = [];
  const noted = new Set<string>();
  for (const breach of breaches) {
    // Several documents often give the same rule.
    if (noted.has(`${breach.file}:${breach.line}`)) continue;
    noted.add(`${breach.file}:${breach.line}`);
    const note = noteOf(breach, 0);
    const dismissed = dismissalOfNote(note, known);
    const group = standing.find(({ first }) => first.rule === breach.rule && first.file === breach.file);
    if (dismissed) turnedDown.push({ ...note, dismissed });
    else if (group) group.more += 1;
    else standing.push({ first: breach, more: 0 });
  }
  // Every rule gets one note before any gets a second.
  const isRepeat = ({ first }: (typeof standing)[number]) =>
    standing.find((one) => one.first.rule === first.rule)?.first !== first;
  const shown = standing.toSorted((a, b) => Number(isRepeat(a)) - Number(isRepeat(b))).slice(0, maxOfRules);
  return [...shown.map(({ first, more }) => noteOf(first, more)), ...turnedDown.slice(0, maxDismissed)];
}

function noteOf({ rule, piece, file, line, code }: Breach, more: number): Note {
  const others = more > 0 ? ` It is broken on ${plural(more, "more line")} of this file.` : "";
  return readNote(`This line uses "${piece}", which a rule forbids.${others}`, { file, line }, code, rule);
}

/**
 * The notes of rules and then a model's `remarks`, apart from those that were turned down. Of two about one line, the
 * first is kept. It never throws, since no rule may cost a run its verdict.
 */
export async function readNotes(
  teachings: Teachings,
  sources: Sources,
  remarks: WeighedNote[],
): Promise<Pick<Report, "notes" | "dismissedNotes">> {
  const problems = [...teachings.problems];
  const ofRules = await ruleNotes(teachings, sources).catch((error) => {
    problems.push(`The change was not held to the rules: ${messageOf(error)}.`);
    return [];
  });
  const isSame = (a: Note, b: Note) =>
    a.id === b.id || (a.location?.file === b.location?.file && a.location?.line === b.location?.line);
  const all = [...ofRules, ...remarks];
  const distinct = all.filter((note) => all.find((other) => isSame(note, other)) === note);
  const dismissedNotes = distinct.flatMap(({ dismissed, ...note }) => (dismissed ? [{ ...note, dismissed }] : []));
  return {
    notes: [
      ...problems.slice(0, maxProblems).map((text) => ({ text })),
      ...distinct.filter(({ dismissed }) => !dismissed),
    ],
    ...(dismissedNotes.length > 0 && { dismissedNotes: dismissedNotes.slice(0, maxDismissed) }),
  };
}
