import type { Recorder } from "../recorder.ts";
import type { Control, Helpers, Survey } from "./survey.ts";

/** Runs in the page. */
export function listControls(helpers: Helpers, recorder: Recorder): Survey {
  const { eventsOf, groupOf, kindOf, listGestures, nameOf, reachability, selectorOf } = helpers;
  const { canReach, isCovered } = reachability();
  const elements = Array.from(document.querySelectorAll("body *"));
  for (const { shadowRoot } of elements) {
    if (shadowRoot && elements.length < 10_000) elements.push(...Array.from(shadowRoot.querySelectorAll("*")));
  }

  const events = new Map<Element, string[]>();
  for (const element of elements.slice(0, 10_000)) {
    if (element.checkVisibility()) events.set(element, eventsOf(element, recorder));
  }

  const found = new Map<Element, Control["kind"]>();
  const names = new Map<Element, string>();
  const owners = new Map<string, Element>();
  const claimOf = (element: Element, kind: Control["kind"]) =>
    `${["link", "button", "area"].includes(kind) ? "click" : "field"} ${names.get(element)}`;
  for (const element of elements.slice(0, 10_000)) {
    const heard = events.get(element);
    // A hidden input may still be used through its label or a button.
    const kind = found.size < 400 && (heard || element.matches("input")) && kindOf(element, heard ?? []);
    if (!kind) continue;
    if (kind === "file" || heard) {
      names.set(element, nameOf(element));
      const owner = owners.get(claimOf(element, kind));
      const isButton = (one: Element) => one.matches("button, input, [role=button]");
      if (!owner || (isButton(element) && !isButton(owner) && kind === "button"))
        owners.set(claimOf(element, kind), element);
    }
    const label = (element as HTMLInputElement).labels?.[0];
    if (kind === "file" ? element.parentElement?.checkVisibility() : canReach(element)) found.set(element, kind);
    // A styled checkbox hides behind its label.
    else if ((kind === "checkbox" || kind === "radio") && label && canReach(label)) found.set(label, "area");
  }

  const groups = groupOf(found);
  const cut = (text: unknown) => (typeof text === "string" ? text.slice(0, 2000) : "");
  const describe = ([element, kind]: [Element, Control["kind"]]): Control => {
    const field = element as HTMLInputElement;
    const attribute = (name: string) => cut(element.getAttribute(name));
    const group = groups.get(element);
    const options = element instanceof HTMLSelectElement ? Array.from(element.options) : [];
    return {
      kind,
      name: (names.get(element) ?? nameOf(element)).slice(0, 200),
      ownsName: owners.get(claimOf(element, kind)) === element,
      selector: cut(selectorOf(element)),
      testId: attribute("data-testid"),
      key: attribute("name") || attribute("id"),
      type: element.matches("input, button")
        ? field.type
        : field.isContentEditable
          ? "editable"
          : cut(element.localName),
      group: group ? cut(selectorOf(group)) : "",
      isInForm: group?.matches("form") === true,
      href: kind === "link" ? cut((element as HTMLAnchorElement).href) : "",
      value: cut(field.isContentEditable ? element.textContent : field.value),
      isChecked: field.checked === true || attribute("aria-checked") === "true",
      isRequired: element.matches("[required], [aria-required=true]"),
      isDisabled: element.matches(":disabled, [aria-disabled=true], [readonly]"),
      options: options.flatMap(({ value, disabled }) => (disabled ? [] : [cut(value)])).slice(0, 30),
      limits: {
        min: attribute("min"),
        max: attribute("max"),
        minlength: attribute("minlength"),
        maxlength: attribute("maxlength"),
        accept: attribute("accept"),
        placeholder: attribute("placeholder"),
      },
    };
  };
  return {
    controls: [...found].map(describe),
    gestures: listGestures(helpers, events, canReach),
    hearsKeys: recorder.hearsKeys || [window, document, document.body].some((at) => at?.onkeydown ?? at?.onkeyup),
    isCovered,
    hasMedia: elements.some((one) => one.matches("img, svg, canvas, video, iframe, embed") && one.checkVisibility()),
  };
}
