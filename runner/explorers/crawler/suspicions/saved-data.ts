import type { Step } from "../../../../crds/step.ts";
import type { Change } from "../../change.ts";
import type { Suspicion } from "../../explorer.ts";
import type { Entry } from "../filling.ts";
import { labelOf } from "../naming.ts";
import { type Screen, whereShown } from "../screen.ts";
import { documented, starved } from "./intent.ts";

type Place = NonNullable<ReturnType<typeof whereShown>>;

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
  /** Where head has had it. */
  onHead: Set<Place | undefined>;
  /** Where base first showed it and head did not. */
  miss?: { place: Place; screen: Screen; steps: readonly Step[] };
}

/**
 * Follows what forms have saved through the rest of the crawl. A page may drop a column on purpose, so data counts as
 * lost only if head shows it nowhere.
 */
export class SavedData {
  readonly #saved: Saved[] = [];

  note(entries: Entry[], origin: Origin): void {
    const record = entries.map(({ word }) => word);
    this.#saved.push(...entries.map((entry) => ({ ...entry, ...origin, record, onHead: new Set<Place>() })));
  }

  /** Head may now keep data behind a click: in a tab, or folded away. */
  creditHead(after: Screen, before: Screen | undefined): void {
    for (const { word, onHead } of this.#saved) {
      if (!before || !whereShown(before.head, word)) onHead.add(whereShown(after.head, word));
    }
  }

  /** For a screen that has just been loaded, and so shows what was kept. `steps` is the episode so far. */
  lookAt(screen: Screen, steps: readonly Step[]): void {
    const { head, base, isShared } = screen;
    for (const saved of this.#saved) {
      const [ours, place] = [whereShown(head, saved.word), whereShown(base, saved.word)];
      saved.onHead.add(ours);
      if (ours || !place || !isShared || saved.miss?.place === "text" || saved.miss?.place === place) continue;
      const isSameEpisode = steps[0] === saved.steps[0];
      saved.miss = { place, screen, steps: isSameEpisode ? steps : [...saved.steps, ...screen.trail] };
    }
  }

  suspicions(change: Change): Suspicion[] {
    // That a form for editing it still has it does not make up for a page that showed it.
    const isShown = ({ miss, onHead }: Saved) => onHead.has("text") || (miss?.place !== "text" && onHead.has("value"));
    const lost = this.#saved.filter((saved) => saved.miss && !isShown(saved));
    return lost.flatMap(({ word, field, route, record, intent: known, miss }) => {
      const isWhole = !this.#saved.some((other) => isShown(other) && record.includes(other.word));
      if (!miss || (isWhole && word !== lost.find((other) => other.record === record)?.word)) return [];
      const intent =
        known ??
        (miss.place === "value" ? noLongerRemembered(change) : undefined) ??
        (isWhole && record.length > 1 ? undefined : redrawn(change, field.key)) ??
        documented(change, `${field.key} ${field.name} ${isWhole ? `${route} ${miss.screen.route}` : ""}`) ??
        starved(miss.screen);
      const what = isWhole ? "What the form" : `The "${labelOf(field)}" that the form`;
      const title = `${what} at ${route} saves is no longer shown at ${miss.screen.route}`;
      return { title, steps: [...miss.steps, { expect: { [miss.place]: word } }], intent };
    });
  }
}

/** What stands in a field again after a reload may be a convenience, such as a draft or the last search. */
function noLongerRemembered(change: Change): string | undefined {
  return change.withdraws(/\bsetItem\(/) ? "the change stores less in the browser" : undefined;
}

/** The change edits markup that showed the field. */
function redrawn({ files }: Change, key: string): string | undefined {
  const showsField = ({ text }: { text: string }) =>
    /<\w|\{\{|textContent|innerText/.test(text) && text.includes(`.${key}`);
  const file = key ? files.find(({ removed }) => removed.some(showsField)) : undefined;
  return file && `the change edits how ${file.path} shows "${key}"`;
}
