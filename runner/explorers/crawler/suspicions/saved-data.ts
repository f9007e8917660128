import type { Step } from "../../../../crds/step.ts";
import type { Change } from "../../change.ts";
import type { Suspicion } from "../../explorer.ts";
import type { Entry } from "../filling.ts";
import { labelOf } from "../pairing.ts";
import type { Screen, Sight } from "../screen.ts";
import { documented, starved } from "./intent.ts";

interface Origin {
  route: string;
  /** The episode that saved it. */
  steps: readonly Step[];
  /** A sign that head means to hold the data back. */
  intent: string | undefined;
}

interface Saved extends Entry, Origin {
  /** The words that were saved with it. */
  record: string[];
  isShownOnHead: boolean;
  /** Where base first showed it and head did not. */
  miss?: { screen: Screen; steps: readonly Step[] };
}

const shows = ({ text }: Sight, word: string) => text.toLowerCase().includes(word);

/**
 * Follows what forms have saved through the rest of the crawl. A page may drop a column on purpose, so data counts as
 * lost only if head shows it nowhere.
 */
export class SavedData {
  readonly #saved: Saved[] = [];

  note(entries: Entry[], origin: Origin): void {
    const record = entries.map(({ word }) => word);
    this.#saved.push(...entries.map((entry) => ({ ...entry, ...origin, record, isShownOnHead: false })));
  }

  /** Head may now keep data behind a click: in a tab, or folded away. */
  creditHead(after: Screen, before: Screen | undefined): void {
    for (const saved of this.#saved)
      saved.isShownOnHead ||= shows(after.head, saved.word) && !(before && shows(before.head, saved.word));
  }

  /** For a screen that has just been loaded, and so shows what was kept. `steps` is the episode so far. */
  lookAt(screen: Screen, steps: readonly Step[]): void {
    const { head, base, isShared } = screen;
    for (const saved of this.#saved) {
      saved.isShownOnHead ||= shows(head, saved.word);
      if (saved.miss || !isShared || !shows(base, saved.word) || shows(head, saved.word)) continue;
      const isSameEpisode = steps[0] === saved.steps[0];
      saved.miss = { screen, steps: isSameEpisode ? steps : [...saved.steps, ...screen.trail] };
    }
  }

  suspicions(change: Change): Suspicion[] {
    const lost = this.#saved.filter(({ miss, isShownOnHead }) => miss && !isShownOnHead);
    return lost.flatMap(({ word, field, route, record, intent: known, miss }) => {
      const isWhole = !this.#saved.some((other) => other.isShownOnHead && record.includes(other.word));
      if (!miss || (isWhole && word !== lost.find((other) => other.record === record)?.word)) return [];
      const intent =
        known ??
        (isWhole && record.length > 1 ? undefined : redrawn(change, field.key)) ??
        documented(change, `${field.key} ${field.name} ${isWhole ? `${route} ${miss.screen.route}` : ""}`) ??
        starved(miss.screen);
      const what = isWhole ? "What the form" : `The "${labelOf(field)}" that the form`;
      const title = `${what} at ${route} saves is no longer shown at ${miss.screen.route}`;
      return { title, steps: [...miss.steps, { expect: { text: word } }], intent };
    });
  }
}

/** The change edits markup that showed the field. */
function redrawn({ files }: Change, key: string): string | undefined {
  const showsField = ({ text }: { text: string }) =>
    /<\w|\{\{|textContent|innerText/.test(text) && text.includes(`.${key}`);
  const file = key ? files.find(({ removed }) => removed.some(showsField)) : undefined;
  return file && `the change edits how ${file.path} shows "${key}"`;
}
