import type { Change, ChangedLine } from "../explorers/change.ts";
import type { Ran } from "../reach/reach.ts";
import type { Found } from "./pass.ts";

const textKinds: Found["kind"][] = ["page-text", "page-structure", "command-output", "response"];
const minPhraseLength = 8;

/** Each two words in a row. */
const phrasesOf = (text: string): string[] =>
  [...text.matchAll(/(?<!\p{L})(?=(\p{L}+ \p{L}+))/gu)]
    .map(([, phrase = ""]) => phrase)
    .filter(({ length }) => length >= minPhraseLength);

/**
 * Whether each line of a difference has words that the change adds to the code. A changed line that `ran` must write
 * them, or else base's files must have them nowhere. No further pass could then prove the difference to be noise.
 */
export function spellsOut(change: Change, baseTexts: Map<string, string>, ran: Ran): (found: Found) => boolean {
  const files = change.files.filter(({ isInert }) => !isInert);
  const places = new Set(ran.filter(({ atStartUp }) => !atStartUp).map(({ file, line }) => `${file}:${line}`));
  const phrasesIn = (lines: ChangedLine[]) => new Set(lines.flatMap(({ text }) => phrasesOf(text)));
  const added = phrasesIn(files.flatMap((file) => file.added));
  const removed = phrasesIn(files.flatMap((file) => file.removed));
  const written = phrasesIn(
    files.flatMap(({ path, added }) => added.filter(({ number }) => places.has(`${path}:${number}`))),
  );
  const texts = [...baseTexts.values()];
  const isNew = (phrase: string) =>
    added.has(phrase) && !removed.has(phrase) && (written.has(phrase) || !texts.some((text) => text.includes(phrase)));
  return ({ kind, lines }) =>
    textKinds.includes(kind) &&
    lines.every(({ base, head }) => phrasesOf(head).some((phrase) => !base.includes(phrase) && isNew(phrase)));
}
