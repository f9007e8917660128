import type { Effect, Step } from "../../../../crds/step.ts";
import { escapeRegExp } from "../../../../lib/text.ts";
import type { Observation } from "../../../session/observation.ts";
import type { Change } from "../../change.ts";
import { placeOf } from "../addresses.ts";
import type { Move } from "../move.ts";
import { documentOf, writesOf } from "../requests.ts";
import { gainedLines, type Screen, type Sight, whereShown } from "../screen.ts";
import { type ActionRule, doing, downloadOf } from "./doubt.ts";
import { holds, signsOfChange } from "./evidence.ts";
import { documented, newControl, newlyWritten, retimed, starved, withdrawn } from "./intent.ts";

const tracesOf = ({ page }: Observation) => page?.traces ?? [];
const shapeOf = ({ controls, isCovered }: Sight) => `${isCovered} ${controls.map(({ name }) => name).join()}`;
const pathIn = (url: string) => placeOf(url).replace(/\?.*|#$/, "");

/** Head hands something to the user, or asks for something. */
const addressesUser = ({ effects }: Observation) =>
  !effects ||
  effects.downloads.length > 0 ||
  effects.openedWindow ||
  effects.chooser !== undefined ||
  !!effects.invalid;

/** A download, a copy or a print: what the user takes away. Head may say "Done" all the same. */
export const lostDelivery: ActionRule = ({ before, last, after }, move, change) => {
  const isDelivery = (effect: Effect) => effect === "clipboard" || effect === "print";
  const [file] = last.base.effects?.downloads ?? [];
  const effect = tracesOf(last.base).find(isDelivery);
  // A menu of formats, or a preview, may now come first.
  const isOffered = after.head.controls.length > before.head.controls.length || after.head.url !== before.head.url;
  if (!(file || effect) || isOffered || addressesUser(last.head) || tracesOf(last.head).some(isDelivery))
    return undefined;
  const said = [...(last.head.effects?.dialogs ?? []), ...gainedLines(before.head, after.head)];
  const what = file ? "downloads a file" : effect === "print" ? "prints" : "copies anything";
  return {
    title: `${doing(move, before)} no longer ${what}`,
    expect: file ? downloadOf(file) : { effect },
    intent: [
      newlyWritten(change, said),
      move.control?.isGuess && "the control has a new name",
      change.introduces(/showSaveFilePicker|navigator\.share/) && "the change hands it to a dialog of the system",
      starved(after),
    ].find((sign) => typeof sign === "string"),
  };
};

/** Base's page shows something else after the move, and head's does not. */
export const deadAction: ActionRule = ({ before, previous, last, after }, move, change) => {
  // After a pause, the typing before it counts as a part of the action.
  const start = { head: previous?.head.page ?? before.head, base: previous?.base.page ?? before.base };
  const isSame = start.head.text === after.head.text && pathIn(start.head.url) === pathIn(after.head.url);
  const hasAsked = (last.head.effects?.dialogs.length ?? 0) > (last.base.effects?.dialogs.length ?? 0);
  if (!isSame || hasAsked || addressesUser(last.head) || shapeOf(before.head) !== shapeOf(after.head)) return undefined;
  const signs = signsOfChange(start.base, after.base).filter(({ url }) => url === undefined);
  // Head may put a result in a field. What was typed there is none.
  const isInField = (text = "") => text !== "" && whereShown(after.head, text) && !whereShown(start.head, text);
  const unmet = signs.filter((sign) => !holds(sign, after.head) && !isInField(sign.text));
  // Head may show from the start what base shows only now.
  if (unmet.length === 0 || unmet.length * 2 < signs.length) return undefined;

  const expect = unmet.find(({ text }) => !withdrawn(change, text)) ?? unmet[0];
  // Head may have done it all the same, and only no longer says so.
  const isStirred = tracesOf(last.head).length > 0 || (last.head.exchanges ?? []).length > 0;
  const isUnshown = signs.some(({ noText }) => noText) && unmet.every(({ noText }) => !noText);
  const intent =
    (isStirred ? withdrawn(change, expect?.text ?? expect?.noText) : undefined) ??
    (isStirred && isUnshown ? "head does not show what it changes on base" : undefined) ??
    excuse(last.head, move, before, change) ??
    starved(after);
  return { title: `${doing(move, before)} no longer has an effect`, expect, intent };
};

/** For what shows in no text, such as a theme or a result in a field. Here head must do nothing at all. */
export const inertAction: ActionRule = ({ before, previous, last, after }, move, change) => {
  // A drop in the same place may be saved or not, and much can happen in a pause.
  if (move.kind === "gesture" || (previous && "wait" in previous.head.step)) return undefined;
  // A form may read a choice when it is made, or when it is sent.
  if (move.kind === "choice" && move.control?.head.group) return undefined;
  const isByHand = (effect: Effect) => effect === "fields" && (move.kind === "choice" || "fill" in last.head.step);
  const [ours, theirs] = [last.head, last.base].map((seen) => tracesOf(seen).filter((effect) => !isByHand(effect)));
  const isStill = (previous?.head.page ?? before.head).text === after.head.text && before.head.url === after.head.url;
  if (ours?.length || !isStill || addressesUser(last.head) || writesOf(last.head).length > 0) return undefined;
  const effect = theirs?.find((one) => one !== "elements" && one !== "dialog") ?? theirs?.[0];
  if (!effect || documentOf(last.base) || (previous?.base.page ?? before.base).text !== after.base.text)
    return undefined;
  const isRestyled = change.introduces(/:(checked|has\(|target|focus)|popover/);
  const intent = [
    effect === "dialog" && withdrawn(change, last.base.effects?.dialogs[0]),
    effect === "elements" && isRestyled && "a style sheet may now do it",
    effect === "storage" &&
      change.introduces(/unload|pagehide|visibilitychange|set(Interval|Timeout)/) &&
      "it may now be stored later",
    excuse(last.head, move, before, change),
    starved(after),
  ].find((sign) => typeof sign === "string");
  return { title: `${doing(move, before)} no longer has an effect`, expect: { effect }, intent };
};

function excuse({ step, effects }: Observation, move: Move, before: Screen, change: Change): string | undefined {
  const isClick = "click" in step && move.kind !== "choice";
  return [
    move.control?.isGuess && "the control has a new name",
    !isClick && newControl(before, ({ head }) => head.kind === "button"),
    "press" in step && rebound(step.press, change),
    documented(change, move.subject),
    otherGesture(step, move, change),
    newlyWritten(change, effects?.dialogs ?? []),
    retimed(change),
  ].find((sign) => typeof sign === "string");
}

function otherGesture(step: Step, { control }: Move, change: Change): string | undefined {
  if (control?.head.kind === "area" && change.introduces(/dblclick|DoubleClick/i))
    return "it may now take a double click";
  const isReworked = "drag" in step && change.introduces(/\bhandle\b|[a-z-]handle\b|\bdelay\b|sortable|dnd|dragula/i);
  return isReworked ? "a drag may now start in another way" : undefined;
}

function rebound(press: string, change: Change): string | undefined {
  const key = escapeRegExp(press.replace(/^(\w+\+)+/, ""));
  const isDropped = change.withdraws(new RegExp(`["'\`]${key}["'\`]`));
  const isGuarded = change.introduces(/\b(ctrl|meta|alt|shift)Key\b|activeElement|tagName/);
  return isDropped || isGuarded ? "the change edits which keys are listened for" : undefined;
}
