import type { Recorder } from "../recorder.ts";
import type { Control } from "./survey.ts";

/** Runs in the page. The kinds of pointer event that scripts listen for on an element itself. */
export function eventsOf(element: Element, { listeners }: Recorder): string[] {
  const added = Object.keys(element);
  // React listens for everything at its root, and keeps the handlers in each element's props.
  if (added.some((name) => name.startsWith("_reactListening"))) return [];
  const props = Reflect.get(element, added.find((name) => name.startsWith("__reactProps")) ?? "") ?? {};
  const inProps = Object.keys(props).filter((name) => name.startsWith("on") && props[name]);
  const inline = ["onclick", "ondblclick", "onmouseenter", "onmouseover", "ondragover", "ondrop"];
  const handlers = [...inProps, ...inline.filter((name) => Reflect.get(element, name))];
  return [
    ...(listeners.get(element) ?? []),
    ...handlers.map((name) => name.slice(2).toLowerCase().replace("double", "dbl")),
  ];
}

/** Runs in the page. What kind of control an element is, if any. */
export function kindOf(element: Element, events: string[]): Control["kind"] | undefined {
  if (element instanceof HTMLInputElement) {
    const { type } = element;
    if (type === "checkbox" || type === "radio" || type === "file") return type;
    if (type === "hidden") return undefined;
    return ["submit", "button", "reset", "image"].includes(type) ? "button" : "text";
  }
  if (element.matches("select")) return "select";
  if (element.matches("textarea, [contenteditable=''], [contenteditable=true]")) return "text";
  if (element.matches("a[href]:not([href='#'], [href=''], [href^='javascript:'])")) return "link";
  const roles = ["button", "tab", "menuitem", "option", "switch", "checkbox", "radio"].map((role) => `[role=${role}]`);
  if (element.matches(`button, a[href], ${roles.join(", ")}`)) return "button";
  if (element.matches("summary")) return "area";
  if (element.closest("a[href], button, label, select, summary")) return undefined;

  const hasHand = (one: Element | null) => one !== null && getComputedStyle(one).cursor === "pointer";
  if (hasHand(element) && !hasHand(element.parentElement)) return "area";
  const reacts = ["click", "mousedown", "pointerdown"].some((type) => events.includes(type));
  // A container that listens for its children is no control itself.
  return reacts && element.querySelectorAll("a, button, input").length <= 2 ? "area" : undefined;
}

/** Runs in the page. The form of each field and button, or where there is none, the element that stands in for one. */
export function groupOf(controls: Map<Element, Control["kind"]>): Map<Element, Element> {
  const groups = new Map<Element, Element>();
  const looseButtons: Element[] = [];
  const looseFields: Element[] = [];
  for (const [element, kind] of controls) {
    if (kind === "link" || kind === "area") continue;
    const form = (element as HTMLInputElement).form ?? element.closest("form");
    if (form) groups.set(element, form);
    else if (element.checkVisibility()) (kind === "button" ? looseButtons : looseFields).push(element);
  }

  // The buttons of a list's rows or of a menu do not send a field that stands outside it.
  const partOf = (element: Element) => element.closest("li, tbody tr, nav, dialog, [role=dialog]");
  const boxes = looseFields.flatMap((field) => {
    const buttons = looseButtons.filter((button) => partOf(button) === partOf(field));
    let box = field.parentElement;
    while (box && !buttons.some((button) => box?.contains(button))) box = box.parentElement;
    return box && !field.matches("[type=checkbox], [type=radio]") ? [{ box, part: partOf(field) }] : [];
  });
  for (const element of [...looseFields, ...looseButtons]) {
    const around = boxes.filter(({ box, part }) => part === partOf(element) && box.contains(element));
    const innermost = around.find(({ box }) => around.every((other) => other.box.contains(box)));
    if (innermost) groups.set(element, innermost.box);
  }
  return groups;
}
