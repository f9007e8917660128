import type { Change } from "../../change.ts";
import type { Tour } from "../../explorer.ts";
import type { Entry } from "../filling.ts";
import type { Move } from "../moves.ts";
import { documentOf, gainedLines, hasSaved } from "../screen.ts";
import type { Stride, Walk } from "../walk.ts";
import { holds } from "./evidence.ts";
import { rules } from "./rules.ts";
import { SavedData } from "./saved-data.ts";

/** Compares the sides after each move, and tells the tour what base did and head did not. */
export class Inspector {
  readonly #tour: Tour;
  readonly #walk: Walk;
  readonly #change: Change;
  readonly #saved = new SavedData();
  readonly #raised = new Set<string>();

  constructor(tour: Tour, walk: Walk, change: Change) {
    this.#tour = tour;
    this.#walk = walk;
    this.#change = change;
  }

  /** It may take steps of its own. */
  async review(stride: Stride, move?: Move, entries: Entry[] = []): Promise<void> {
    const { last, after } = stride;
    // A hard failure says more than its effects would.
    if (last.failed.head || last.failed.base) return;
    if (after.isShared && (await this.#raisesDoubt(stride, move))) return;
    if (move?.kind === "form") return move.manner === "plausible" ? this.#followData(stride, entries) : undefined;
    if (!move || move.kind === "link" || documentOf(last.head)) this.#saved.lookAt(after, this.#tour.steps);
  }

  /** For what can be judged only once the crawl is over. */
  finish(): void {
    for (const suspicion of this.#saved.suspicions(this.#change)) this.#tour.suspect(suspicion);
  }

  async #raisesDoubt(stride: Stride, move: Move | undefined): Promise<boolean> {
    const doubt = rules.map((rule) => rule(stride, move, this.#change)).find(Boolean);
    if (!doubt?.expect) return false;
    const { title, expect, intent } = doubt;
    // The sides now differ, so nothing more can be learnt from this episode.
    this.#walk.screen = undefined;
    if (this.#raised.has(title)) return true;

    // Head may only be slower: after a debounce, an animation or a lazy load.
    const steps = [...this.#tour.steps, { expect }];
    const { head, base } = await this.#tour.perform({ expect });
    const hasMoved = head.page?.text !== stride.after.head.text || head.effects?.downloads.length;
    const isMet = (page = stride.after.head) => holds(expect, page);
    if (hasMoved || (!expect.download && (isMet() || !base.page || !holds(expect, base.page)))) return true;
    this.#raised.add(title);
    this.#tour.suspect({ title, steps, intent });
    return true;
  }

  async #followData({ before, last, after }: Stride, entries: Entry[]): Promise<void> {
    if (!before || !after.isShared || entries.length === 0 || !hasSaved(last.base)) return;
    // Head has a step more, such as a preview, before it saves.
    const known = new Set(before.head.controls.map(({ name }) => name));
    if (after.pairs.some(({ head, base }) => !base && head.kind === "button" && !known.has(head.name))) return;
    const answer = [...(last.head.effects?.dialogs ?? []), ...gainedLines(after.base, after.head)];
    this.#saved.note(
      entries,
      before.route,
      this.#tour.steps,
      answer.filter((line) => !before.head.text.includes(line)),
    );

    // The answer to a form may only repeat what was typed. What was kept shows after a reload.
    const isEchoed = entries.some(({ word }) => after.base.text.toLowerCase().includes(word));
    const visit = after.head.url === after.base.url ? this.#walk.visitTo(after.head.url) : undefined;
    const loaded = documentOf(last.base);
    if (!visit) return loaded?.method === "GET" ? this.#saved.lookAt(after, this.#tour.steps) : undefined;
    const reloaded = isEchoed && loaded?.method !== "POST" ? await this.#walk.take([visit]) : undefined;
    if (reloaded && !reloaded.last.failed.head) this.#saved.lookAt(reloaded.after, this.#tour.steps);
  }
}
