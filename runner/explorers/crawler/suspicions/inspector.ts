import type { Change } from "../../change.ts";
import type { Tour } from "../../explorer.ts";
import type { Entry } from "../filling.ts";
import { isPlain, type Move } from "../move.ts";
import { documentOf, hasSaved } from "../requests.ts";
import { gainedLines, type Screen, whereShown } from "../screen.ts";
import type { Stride, Walk } from "../walk.ts";
import { type ActionRule, type Doubt, doing } from "./doubt.ts";
import { holds, signsOfChange } from "./evidence.ts";
import { documented, keptOtherwise, newField, newlyWritten, outOfStep, starved } from "./intent.ts";
import { deadAction, inertAction, lostDelivery } from "./lost-effects.ts";
import { pageRules } from "./page-rules.ts";
import { refusedForm } from "./refused-form.ts";
import { SavedData } from "./saved-data.ts";

/** The first that has a doubt speaks for the rest. */
const actionRules: ActionRule[] = [lostDelivery, refusedForm, deadAction, inertAction];

/** Compares the sides after each move, and tells the tour what base did and head did not. */
export class Inspector {
  readonly #tour: Tour;
  readonly #walk: Walk;
  readonly #change: Change;
  readonly #saved = new SavedData();
  readonly #raised = new Set<string>();
  /** One side has saved something that the other has not. */
  #hasDrifted = false;

  constructor(tour: Tour, walk: Walk, change: Change) {
    this.#tour = tour;
    this.#walk = walk;
    this.#change = change;
  }

  /** It may take steps of its own. There is no move where a page was opened by its address. */
  async review(stride: Stride, move?: Move, entries: Entry[] = []): Promise<void> {
    const { before, last, after } = stride;
    // A new hard failure says more than its effects would. An old one may come with every page.
    const isSound = !last.failed.head || last.failed.base;
    const doubt = isSound && after.isShared ? this.#doubtAbout(stride, move) : undefined;
    this.#hasDrifted ||= hasSaved(last.head) !== hasSaved(last.base) && move !== undefined && move.kind !== "link";
    if (doubt) return this.#raise(doubt, after);
    if (!isSound) return;
    const mayHaveSaved = hasSaved(last.base) || move?.kind === "draft";
    if (!move || move.kind === "link") this.#saved.lookAt(after, this.#tour.steps);
    else if (before && after.isShared && isPlain(move) && move.harm !== "login" && mayHaveSaved)
      await this.#followData({ ...stride, before }, move, entries);
    if (move?.kind === "click" && !hasSaved(last.base) && after.head.text !== before?.head.text)
      this.#saved.creditHead(after, before);
  }

  /** For what can be judged only once the crawl is over. */
  finish(): void {
    for (const suspicion of this.#saved.suspicions(this.#change)) this.#tour.suspect(suspicion);
  }

  #doubtAbout(stride: Stride, move: Move | undefined): Doubt | undefined {
    const { before } = stride;
    const ofPage = pageRules.map((rule) => rule(stride, move, this.#change)).find(Boolean);
    if (ofPage || !before || !move || move.expectsNothing) return ofPage;
    if (!isPlain(move) && typeof move.manner !== "number") return undefined;
    const doubt = actionRules.map((rule) => rule({ ...stride, before }, move, this.#change)).find(Boolean);
    return (
      doubt && { ...doubt, intent: doubt.intent ?? (this.#hasDrifted ? outOfStep(this.#change, before) : undefined) }
    );
  }

  async #raise({ title, expect, intent }: Doubt, screen: Screen): Promise<void> {
    // The sides now differ, so nothing more can be learnt from this episode.
    this.#walk.screen = undefined;
    if (!expect || this.#raised.has(title)) return;
    // Head may only be slower: after a debounce, an animation or a lazy load.
    const steps = [...this.#tour.steps, { expect }];
    const { head, base } = await this.#tour.perform({ expect });
    const hasMoved = head.page?.text !== screen.head.text || head.effects?.downloads.length;
    // An earlier file of the same kind meets the expectation here, though not in a replay.
    const isBorneOut =
      expect.download || (head.page && base.page && holds(expect, base.page) && !holds(expect, head.page));
    if (hasMoved || !isBorneOut) return;
    this.#raised.add(title);
    this.#tour.suspect({ title, steps, intent });
  }

  /** What a page shows after a move may be no more than an echo. What was kept shows after a reload. */
  async #followData({ before, last, after }: Stride & { before: Screen }, move: Move, entries: Entry[]): Promise<void> {
    // Head has a step more, such as a preview, before it saves.
    const known = new Set(before.head.controls.map(({ name }) => name));
    if (after.pairs.some(({ head, base }) => !base && head.kind === "button" && !known.has(head.name))) return;
    const answer = [...(last.head.effects?.dialogs ?? []), ...gainedLines(after.base, after.head)];
    const fresh = answer.filter((line) => !before.head.text.includes(line));
    const intent =
      newlyWritten(this.#change, fresh) ??
      newField(before, move) ??
      (move.kind === "draft" ? keptOtherwise(this.#change, before) : undefined);
    this.#saved.note(entries, { route: before.route, steps: this.#tour.steps, intent });

    const loaded = documentOf(last.base);
    const visit = after.head.url === after.base.url ? this.#walk.visitTo(after.head.url) : undefined;
    if (!visit) return loaded?.method === "GET" ? this.#saved.lookAt(after, this.#tour.steps) : undefined;
    const isEchoed = entries.some(({ word }) => whereShown(after.base, word));
    const isSharedChange = (sign: Parameters<typeof holds>[0]) =>
      !sign.url && holds(sign, after.head) && !holds(sign, before.head);
    const signs =
      loaded || move.kind === "form" || move.expectsNothing
        ? []
        : signsOfChange(before.base, after.base).filter(isSharedChange);
    const reloaded =
      (isEchoed && loaded?.method !== "POST") || signs.length > 0 ? await this.#walk.take([visit]) : undefined;
    if (!reloaded) return;
    this.#saved.lookAt(reloaded.after, this.#tour.steps);

    const { head, base } = reloaded.after;
    const expect = signs.find((sign) => holds(sign, base) && !holds(sign, head));
    if (!expect) return;
    const title = `${doing(move, before)} is now undone by a reload`;
    await this.#raise(
      { title, expect, intent: intent ?? documented(this.#change, move.subject) ?? starved(after) },
      reloaded.after,
    );
  }
}
