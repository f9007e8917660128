import type { Step } from "../../../crds/step.ts";
import type { Control } from "../../session/browser/survey/survey.ts";
import type { Random } from "../random.ts";
import { type Filling, fill, isField, type Manner, optionsOf } from "./filling.ts";
import { harmOf, type Move } from "./move.ts";
import { identityOf, labelOf, targetOf, wordsOf } from "./naming.ts";
import type { Pair } from "./pairing.ts";
import { linesOf, type Screen } from "./screen.ts";

const backsOut = (name: string) => harmOf(name) === "data" || /\bback\b/i.test(name);
export const namesUser = /user|login|e-?mail|account|handle/i;
const maxChoices = 4;

interface Form {
  /** The button that sends it, or the field that is filled last. */
  control: Pair;
  fields: Pair[];
  send?: Step;
}

export const fieldsOf = ({ head }: Pair, { pairs }: Screen): Pair[] =>
  pairs.filter((other) => isField(other) && (head.group ? other.head.group === head.group : other.head === head));

export const buttonsOf = ({ head: { group } }: Pair, { pairs }: Screen): Pair[] =>
  pairs.filter(({ head }) => head.kind === "button" && group && head.group === group && !backsOut(head.name));

/** A password may also protect a text or a file that is being shared. */
export function isAboutAccount(fields: Pair[]): boolean {
  const has = (test: (field: Control) => boolean) => fields.some(({ head }) => test(head));
  const isSharing = has(({ type }) => ["textarea", "file", "url"].includes(type));
  return has(({ type }) => type === "password") && (!isSharing || has((field) => namesUser.test(wordsOf(field))));
}

/** The ways to fill a button's fields and press it. None for a button that has no fields. */
export function sendingMoves(control: Pair, screen: Screen): Move[] {
  const buttons = buttonsOf(control, screen);
  if (!buttons.includes(control)) return [];
  const fields = fieldsOf(control, screen);
  // One button of a toolbar is enough to try odd values on.
  const main = buttons.find(({ head }) => head.type === "submit") ?? buttons[0];
  const manners = control === main ? mannersFor(fields) : (["plausible"] as const);
  return fields.length === 0 ? [] : formMoves({ control, fields, send: { click: targetOf(control) } }, manners, screen);
}

/** The ways to use a text field or a file input that no button sends, or that a script may send on Enter. */
export function fieldMoves(control: Pair, screen: Screen): Move[] {
  const { kind, type, isInForm } = control.head;
  const hasButton = buttonsOf(control, screen).length > 0;
  if (kind === "file") return hasButton ? [] : formMoves({ control, fields: [control] }, ["plausible"], screen);
  const others = fieldsOf(control, screen).filter((field) => field !== control);
  const isLastText = control === fieldsOf(control, screen).findLast(({ head }) => head.kind === "text");
  const send = type === "textarea" ? undefined : { press: "Enter" };
  if (!isLastText || (hasButton && (isInForm || !send || !screen.head.hearsKeys))) return [];
  const fields = [...others, control];
  return formMoves({ control, fields, send }, hasButton ? ["plausible"] : mannersFor(fields), screen);
}

/** Writing in an editor, and pausing. It may save by itself: after a moment, or when it is left. */
export function draftMoves(control: Pair, { head, route }: Screen): Move[] {
  const { type, isInForm } = control.head;
  if (!["textarea", "editable"].includes(type) || isInForm || head.isCovered) return [];
  const family = `draft ${identityOf(control.head)}`;
  const plan = (random: Random) => {
    const { steps, entries } = fill([control], "plausible", random);
    return { steps: entries.length > 0 ? [...steps, { wait: "1500ms" }, { press: "Tab" }] : [], entries };
  };
  const [name, subject] = [`write in "${labelOf(control.head)}"`, `${wordsOf(control.head)} save`];
  return [
    {
      kind: "draft",
      key: `${family} ${route}`,
      family,
      familySize: 2,
      name,
      subject,
      control,
      expectsNothing: true,
      plan,
    },
  ];
}

function mannersFor(fields: Pair[]): Manner[] {
  const count = (kind: Control["kind"]) => fields.filter(({ head }) => head.kind === kind).length;
  const options = fields.map((field) => optionsOf(field).length - 1);
  const choices = Math.max(...options, count("radio") - 1, Math.min(count("checkbox"), 1));
  const manners: Manner[] = ["plausible", "empty", ...Array(Math.min(choices, maxChoices)).keys()];
  if (count("text") + count("file") > 0) manners.push("odd");
  if (fields.length > 1 && fields.some(({ head }) => !head.isRequired)) manners.push("sparse");
  return manners;
}

function formMoves(form: Form, manners: readonly Manner[], screen: Screen): Move[] {
  const { control, fields } = form;
  const label = labelOf(control.head);
  const identity = [control, ...fields].map(({ head }) => identityOf(head)).join();
  const hasPassword = isAboutAccount(fields);
  const kept = hasPassword ? manners.filter((manner) => manner === "plausible" || manner === "empty") : manners;
  return kept.map((manner) => ({
    kind: "form",
    key: `form ${screen.route} ${identity} ${manner}`,
    family: `form ${identity} ${manner}`,
    familySize: manner === "plausible" ? 2 : 1,
    name: control.head.kind === "button" ? `send the form with "${label}"` : `use the field "${label}"`,
    subject: [control, ...fields].map(({ head }) => wordsOf(head)).join(" "),
    control,
    manner,
    harm: hasPassword || harmOf(label) === "login" ? "login" : undefined,
    plan: (random) => planFor(form, manner, screen, random),
  }));
}

function planFor({ control, fields, send }: Form, manner: Manner, screen: Screen, random: Random): Filling {
  const given = (field: Control) => (manner === "plausible" && isSearch(field) ? wordOn(screen) : undefined);
  const { steps, entries } = fill(fields, manner, random, given);
  // An empty form keeps its button disabled.
  if (!send || (manner === "empty" && control.head.isDisabled)) return { steps, entries };
  const needsFocus = "press" in send && !steps.some((step) => "fill" in step);
  // A list may narrow as one types, a moment later.
  const narrows = manner === "plausible" && isSearch(control.head) && "press" in send;
  const lead = needsFocus ? [{ click: targetOf(control) }] : narrows ? [{ wait: "500ms" }] : [];
  return { steps: [...steps, ...lead, send], entries };
}

const isSearch = (field: Control) => field.type === "search" || /search|filter|query| q$/i.test(wordsOf(field));

/** A word from the middle of both sides' pages, so that a search finds something. */
function wordOn({ head, base, isShared }: Screen): string | undefined {
  const words = linesOf(head).flatMap((line) => line.match(/\p{L}{4,20}/gu) ?? []);
  const shared = words.slice(0, 200).filter((word) => !isShared || base.text.includes(word));
  return shared[Math.floor(shared.length * 0.6)];
}
