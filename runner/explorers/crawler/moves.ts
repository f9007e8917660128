import type { Step } from "../../../crds/step.ts";
import type { Control } from "../../session/browser/survey/survey.ts";
import type { Random } from "../random.ts";
import { originOf, placeOf, templateOf } from "./addresses.ts";
import { type Filling, fill, isField, type Manner, optionsOf } from "./filling.ts";
import { labelOf, type Pair, targetOf } from "./pairing.ts";
import { linesOf, type Screen } from "./screen.ts";

/** One thing that a person could do on a screen. */
export interface Move {
  kind: "link" | "form" | "click" | "choice" | "key";
  /** Moves with one key are the same move, wherever they are offered. */
  key: string;
  /** Moves that are much alike, of which only the first few are worth making. */
  family: string;
  /** As a person would say it: `click "Save"`. */
  name: string;
  /** Words by which the source may know it. */
  subject: string;
  /** The control that sets it off. */
  control?: Pair;
  /** The fields that it fills. */
  fields: Pair[];
  manner?: Manner;
  /** It removes data, or it ends the login. */
  harm?: "data" | "login";
  plan(random: Random): Filling;
}

const endsLogin =
  /\b(log|sign)[ _-]?(out|off)\b|\block\b|\b(delete|close|deactivate|remove) (my |your )?(account|profile|user)\b|shut ?down/i;
const destroys = /\b(delete|remove|clear|reset|destroy|discard|empty|archive|revoke|trash|cancel|close)\b|^[×✕✖x🗑]/iu;
const backsOut = /\b(cancel|close|back|clear|reset|delete|remove)\b/i;
const maxOptions = 4;

const only =
  (...steps: Step[]) =>
  () => ({ steps, entries: [] });
const wordsOf = ({ name, key }: Control) => `${name} ${key}`;
/** The buttons of a list's rows are one button. */
const identityOf = ({ name, key, selector, kind }: Control) =>
  (/(li|tr|div|article):nth/.test(selector) && kind !== "button" ? selector : name || key || selector).replace(
    /\d+/g,
    "0",
  );

function harmOf(words: string): Move["harm"] {
  if (endsLogin.test(words)) return "login";
  return destroys.test(words) ? "data" : undefined;
}

export function movesOn(screen: Screen, shortcuts: string[]): Move[] {
  const moves = screen.pairs.flatMap((pair) => {
    if (pair.head.kind === "link") return linkMoves(pair, screen);
    if (isField(pair)) return pair.head.isDisabled ? [] : fieldMoves(pair, screen);
    const fields = backsOut.test(pair.head.name) ? [] : fieldsOf(pair, screen);
    if (fields.length > 0) return formMoves(pair, fields, screen, { click: targetOf(pair) });
    return pair.head.isDisabled ? [] : [simpleMove("click", pair, screen, { click: targetOf(pair) })];
  });
  return [...moves, ...keyMoves(screen, shortcuts)];
}

export const fieldsOf = ({ head }: Pair, { pairs }: Screen): Pair[] =>
  pairs.filter((other) => isField(other) && (head.group ? other.head.group === head.group : other.head === head));

function linkMoves(control: Pair, screen: Screen): Move[] {
  const { href, name } = control.head;
  const [place, here] = [placeOf(href), placeOf(screen.head.url)];
  if (originOf(href) !== originOf(screen.head.url) || place === here) return [];
  const template = templateOf(href);
  // Pages that are named by a slug have no id to know them by, only their folder.
  const family =
    template.includes(":id") || template.includes("?") ? template : template.replace(/(.\/)[^/]+\/?$/, "$1*");
  const subject = `${template.replaceAll(":id", "")} ${place.split("?")[1] ?? ""}`;
  const isAnchor = place.startsWith(`${here.split("#")[0]}#`) && !/#!?\//.test(place);
  return [
    {
      ...{ kind: "link", key: `link ${place}`, family: isAnchor ? "link #" : `link ${family}`, subject, control },
      ...{ name: `follow the link to ${template}`, fields: [], harm: harmOf(`${name} ${template}`) },
      plan: only({ click: targetOf(control) }),
    },
  ];
}

function simpleMove(kind: "click" | "choice", control: Pair, { route }: Screen, step: Step, option = ""): Move {
  const { head } = control;
  const name = option ? `choose "${option}" in "${labelOf(head)}"` : `click "${labelOf(head)}"`;
  const key = `${kind} ${route} ${identityOf(head)} ${head.isChecked} ${option} ${/^\d$/.test(head.name) ? head.name : ""}`;
  const family = `${kind} ${head.selector.replace(/\d+/g, "0")} ${head.kind === "button" ? identityOf(head) : ""}`;
  const harm = harmOf(head.name || head.selector);
  return {
    kind,
    key,
    family,
    name,
    subject: `${wordsOf(head)} ${option}`,
    control,
    fields: [],
    harm,
    plan: only(step),
  };
}

function fieldMoves(pair: Pair, screen: Screen): Move[] {
  const { kind, group, type } = pair.head;
  const target = targetOf(pair);
  if (kind === "checkbox" || kind === "radio") return [simpleMove("choice", pair, screen, { click: target })];
  if (kind === "select") {
    const options = optionsOf(pair).filter((option) => option !== pair.head.value);
    return options.slice(0, 12).map((value) => simpleMove("choice", pair, screen, { select: target, value }, value));
  }
  const fields = fieldsOf(pair, screen);
  const isSent = screen.pairs.some(
    ({ head }) => group && head.group === group && head.type === "submit" && !backsOut.test(head.name),
  );
  if (kind === "file") return isSent ? [] : formMoves(pair, [pair], screen);
  // A form sends itself on Enter through its button. Anywhere else, Enter has a handler of its own.
  const isLastText = pair === fields.findLast(({ head }) => head.kind === "text");
  if (!isLastText || (isSent && (/(^|> )form\b[^>]*$/.test(group) || !screen.head.hearsKeys))) return [];
  return formMoves(
    pair,
    [...fields.filter((field) => field !== pair), pair],
    screen,
    type === "textarea" ? undefined : { press: "Enter" },
  );
}

function formMoves(control: Pair, fields: Pair[], screen: Screen, send?: Step): Move[] {
  const label = labelOf(control.head);
  const form = `${identityOf(control.head)} ${fields.map(({ head }) => identityOf(head)).join()}`;
  const choices = fields.map((field) => (field.head.kind === "select" ? optionsOf(field).length - 1 : 0));
  const radios = fields.filter(({ head }) => head.kind === "radio").length - 1;
  const boxes = fields.some(({ head }) => head.kind === "checkbox") ? 1 : 0;
  const manners: Manner[] = [
    ...(["plausible", "empty"] as const),
    ...(fields.some(({ head }) => head.kind === "text") ? (["odd"] as const) : []),
    ...(fields.length > 1 && fields.some(({ head }) => !head.isRequired) ? (["sparse"] as const) : []),
    ...Array(Math.min(Math.max(...choices, radios, boxes), maxOptions)).keys(),
  ];
  const setsPassword = fields.some(({ head }) => head.type === "password" && /current|old|new/i.test(wordsOf(head)));
  const search = (field: Control) => (isSearch(field) ? wordOn(screen) : undefined);
  return manners.map((manner) => ({
    kind: "form",
    key: `form ${screen.route} ${form} ${manner}`,
    family: `form ${form} ${manner}`,
    name: control.head.kind === "button" ? `send the form with "${label}"` : `use the field "${label}"`,
    subject: [control, ...fields].map(({ head }) => wordsOf(head)).join(" "),
    ...{ control, fields, manner, harm: setsPassword || endsLogin.test(label) ? "login" : undefined },
    plan(random) {
      const { steps, entries } = fill(fields, manner, random, manner === "plausible" ? search : undefined);
      // Playwright would wait in vain for a button that an empty form keeps disabled.
      const isSendable = send && !(manner === "empty" && control.head.isDisabled);
      const focus =
        send && "press" in send && !steps.some((step) => "fill" in step) ? [{ click: targetOf(control) }] : [];
      return { steps: isSendable ? [...steps, ...focus, send] : steps, entries };
    },
  }));
}

const isSearch = (field: Control) => field.type === "search" || /search|filter|query| q$/i.test(wordsOf(field));

/** A word from the middle of both sides' pages, so that a search finds something. */
function wordOn({ head, base, isShared }: Screen): string | undefined {
  const words = linesOf(head)
    .flatMap((line) => line.match(/\p{L}{4,20}/gu) ?? [])
    .slice(0, 200);
  const shared = words.filter((word) => !isShared || base.text.includes(word));
  return shared[Math.floor(shared.length * 0.6)];
}

function keyMoves({ head, route }: Screen, shortcuts: string[]): Move[] {
  const keys = new Set([...(head.isCovered ? ["Escape"] : []), ...(head.hearsKeys ? shortcuts : [])]);
  return [...keys].map((press) => ({
    ...{ kind: "key", key: `key ${route} ${head.isCovered} ${press}`, family: `key ${press}`, name: `press ${press}` },
    ...{ subject: `key ${press}`, fields: [], plan: only({ press }) },
  }));
}
