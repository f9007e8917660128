import type { Gesture, Helpers } from "./survey.ts";

/** Runs in the page. The elements whose showing a style sheet ties to the pointer. */
export function hoverBound(): Element[] {
  const hover = /:not\(:hover\)|(?<!\\):hover/g;
  const selectors = new Set<string>();
  const read = (rules: CSSRuleList | undefined, outer: string) => {
    for (const rule of Array.from(rules ?? [])) {
      const { selectorText, style, cssRules, styleSheet } = rule as Partial<CSSStyleRule & CSSImportRule>;
      const selector = selectorText?.replaceAll("&", () => `:is(${outer})`) ?? outer;
      if (selector.includes(":hover") && (style?.display || style?.visibility || style?.pointerEvents))
        selectors.add(selector.replace(hover, ":is(*)"));
      if (styleSheet || cssRules?.length) read(styleSheet?.cssRules ?? cssRules, selector);
    }
  };
  for (const sheet of Array.from(document.styleSheets)) {
    try {
      read(sheet.cssRules, "");
    } catch {
      // A style sheet from another host cannot be read.
    }
  }
  // `:is` skips what it cannot match, such as a pseudo-element.
  return Array.from(document.querySelectorAll(`:is(${[...selectors].join()})`)).slice(0, 200);
}

/** Runs in the page. `events` has each element that is shown, with what scripts listen for on it. */
export function listGestures(
  { hoverBound, kindOf, nameOf, selectorOf }: Helpers,
  events: Map<Element, string[]>,
  canReach: (element: Element) => boolean,
): Gesture[] {
  const shown = [...events.keys()];
  const hears = (element: Element | null, ...types: string[]) =>
    element !== null && types.some((type) => events.get(element)?.includes(type));
  const some = (elements: Element[]) => [...new Set(elements)].slice(0, 60).filter(canReach).slice(0, 12);
  const within = (element: Element) => [element, ...Array.from(element.querySelectorAll("*")).slice(0, 30)];

  const hostOf = (element: Element | null, levels = 4): Element[] =>
    !element || levels === 0 ? [] : canReach(element) ? [element] : hostOf(element.parentElement, levels - 1);
  const hidden = hoverBound().filter((one) => !canReach(one) && within(one).some((part) => kindOf(part, [])));
  const hosts = [
    ...hidden.flatMap(({ parentElement }) => hostOf(parentElement)),
    ...shown.filter((one) => hears(one, "mouseenter", "mouseover") && !one.closest("a, button, svg")),
  ];

  // A list may listen for its rows.
  const hasWords = (element: Element) =>
    Array.from(element.childNodes).some((node) => node instanceof Text && node.data.trim() !== "");
  const wordsIn = (element: Element) =>
    within(element.querySelector("li, tbody tr") ?? element).find(
      (one) => hasWords(one) && events.has(one) && !one.closest("a, button"),
    ) ?? element;
  const editable = shown.filter((one) => hears(one, "dblclick")).map(wordsIn);

  const hasGrip = (one: Element | null) => one !== null && /^(grab|move)$/.test(getComputedStyle(one).cursor);
  const isSortable = (list: Element | null) => hears(list, "dragover") && hears(list, "pointerdown", "mousedown");
  const isLoose = (one: Element) =>
    one.matches("[draggable=true], [aria-roledescription=sortable], [aria-roledescription=draggable]") ||
    isSortable(one.parentElement) ||
    (hasGrip(one) && !hasGrip(one.parentElement));
  const loose = some(shown.filter(isLoose));
  const zones = some(shown.filter((one) => hears(one, "drop", "dragover") && !loose.includes(one)));
  const goalsOf = (element: Element, index: number) => [
    zones.find((zone) => !zone.contains(element) && !element.parentElement?.contains(zone)),
    loose.slice(0, index).findLast((other) => other.classList[0] === element.classList[0] && !other.contains(element)),
  ];

  const spotOf = (one: Element) => ({ name: nameOf(one).slice(0, 200), selector: selectorOf(one).slice(0, 2000) });
  return [
    ...some(hosts).map((one): Gesture => ({ kind: "hover", at: spotOf(one) })),
    ...some(editable).map((one): Gesture => ({ kind: "doubleClick", at: spotOf(one) })),
    ...loose.flatMap((one, index) =>
      goalsOf(one, index).flatMap((goal): Gesture[] =>
        goal ? [{ kind: "drag", at: spotOf(one), to: spotOf(goal) }] : [],
      ),
    ),
  ];
}
