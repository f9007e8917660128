import { originOf, placeOf, templateOf } from "./addresses.ts";
import { isField, optionsOf } from "./filling.ts";
import { draftMoves, fieldMoves, sendingMoves } from "./form-moves.ts";
import { gestureMoves } from "./gesture-moves.ts";
import { harmOf, type Move, planOf } from "./move.ts";
import { identityOf, labelOf, targetOf, wordsOf } from "./naming.ts";
import type { Pair } from "./pairing.ts";
import type { Screen } from "./screen.ts";

const maxOptions = 12;

export function movesOn(screen: Screen, shortcuts: string[]): Move[] {
  const moves = screen.pairs.flatMap((pair) => {
    const { kind, isDisabled } = pair.head;
    if (kind === "link") return linkMoves(pair, screen);
    const sending = kind === "button" ? sendingMoves(pair, screen) : [];
    if (sending.length > 0 || isDisabled) return sending;
    if (kind === "select") return selectMoves(pair, screen);
    if (kind === "text" || kind === "file") return [...fieldMoves(pair, screen), ...draftMoves(pair, screen)];
    return [clickMove(pair, screen)];
  });
  return [...moves, ...gestureMoves(screen), ...keyMoves(screen, shortcuts)];
}

function linkMoves(control: Pair, screen: Screen): Move[] {
  const { href, name } = control.head;
  const [place, here] = [placeOf(href), placeOf(screen.head.url)];
  if (originOf(href) !== originOf(screen.head.url) || place === here) return [];
  const template = templateOf(href);
  const isAnchor = place.startsWith(`${here.split("#")[0]}#`) && !/#!?\//.test(place);
  const move: Move = {
    kind: "link",
    key: `link ${place}`,
    ...(isAnchor ? { family: "anchors", familySize: 3 } : familyOf(template)),
    name: `follow the link to ${template}`,
    subject: `${template.replaceAll(":id", "")} ${place.split("?")[1] ?? ""}`,
    destination: template.replace(/\?.*/s, ""),
    control,
    harm: harmOf(`${name.length < 30 ? name : ""} ${template}`),
    plan: planOf({ click: targetOf(control) }),
  };
  return [move];
}

function familyOf(template: string): Pick<Move, "family" | "familySize"> {
  if (template.includes("?")) return { family: template, familySize: 4 };
  if (template.includes(":id")) return { family: template, familySize: 2 };
  // Pages that are named by a slug have no id to know them by, only their folder.
  return { family: template.replace(/(.\/)[^/]+\/?$/, "$1*"), familySize: 8 };
}

function clickMove(control: Pair, screen: Screen): Move {
  const { head } = control;
  const kind = isField(control) ? "choice" : "click";
  // The keys of a keypad differ by nothing but a digit.
  const identity = /^\d$/.test(head.name) ? head.name : identityOf(head);
  return {
    kind,
    key: [
      kind,
      screen.route,
      screen.head.isCovered,
      identity,
      head.isChecked,
      head.kind === "radio" && head.value,
    ].join(),
    family: `${kind} ${head.selector.replace(/\d+/g, "0")}`,
    familySize: /(li|tr):nth/.test(head.selector) && !/nav|menu|tab/.test(head.selector) ? 4 : 12,
    name: `click "${labelOf(head)}"`,
    subject: wordsOf(head),
    control,
    harm: harmOf(head.name || head.selector),
    plan: planOf({ click: targetOf(control) }),
  };
}

function selectMoves(control: Pair, { route }: Screen): Move[] {
  const { head } = control;
  const options = optionsOf(control).filter((option) => option !== head.value);
  return options.slice(0, maxOptions).map((value) => ({
    kind: "choice",
    key: `choice ${route} ${identityOf(head)} ${value}`,
    family: `choice ${identityOf(head)}`,
    familySize: 4,
    name: `choose "${value}" in "${labelOf(head)}"`,
    subject: `${wordsOf(head)} ${value}`,
    control,
    plan: planOf({ select: targetOf(control), value }),
  }));
}

function keyMoves({ head, route }: Screen, shortcuts: string[]): Move[] {
  const keys = new Set([...(head.isCovered ? ["Escape"] : []), ...(head.hearsKeys ? shortcuts : [])]);
  return [...keys].map((press) => ({
    kind: "key",
    key: `key ${route} ${head.isCovered} ${press}`,
    family: `key ${press}`,
    familySize: 3,
    name: `press ${press}`,
    subject: `key ${press}`,
    plan: planOf({ press }),
  }));
}
