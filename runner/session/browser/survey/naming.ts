/** Runs in the page. The common cases of the accessible name. */
export function nameOf(element: Element): string {
  const textOf = (node: Node, depth = 0): string => {
    if (!(node instanceof Element)) return node instanceof Text ? node.data : "";
    if (depth > 8 || (depth > 0 && node.matches("[aria-hidden=true], input, select, textarea, style"))) return "";
    const { display } = getComputedStyle(node);
    if (display === "none" && depth > 0 && !node.matches("title")) return "";
    const children = Array.from(node.childNodes).slice(0, 30);
    const text =
      node.getAttribute("aria-label") ??
      node.getAttribute("alt") ??
      children.map((child) => textOf(child, depth + 1)).join("");
    return display === "inline" && !node.matches("br") ? text : ` ${text} `;
  };
  const labelIds = element.getAttribute("aria-labelledby")?.split(/\s+/) ?? [];
  const textsOf = (labels: (Element | null)[]) => labels.map((label) => (label ? textOf(label) : "")).join(" ");
  const isField = element.matches("input, select, textarea, [contenteditable]");
  const candidates = [
    textsOf(labelIds.map((id) => document.getElementById(id))),
    element.getAttribute("aria-label"),
    textsOf(Array.from((element as HTMLInputElement).labels ?? [])),
    element.matches("input[type=submit], input[type=button], input[type=reset]") ? element.getAttribute("value") : "",
    isField ? element.getAttribute("placeholder") : textOf(element),
    element.getAttribute("title"),
  ];
  return candidates.map((text) => text?.replace(/\s+/g, " ").trim()).find(Boolean) ?? "";
}

/** Runs in the page. A short selector that matches only this element, of parts that the next load will have too. */
export function selectorOf(element: Element): string {
  const root = element.getRootNode() as Document | ShadowRoot;
  const tag = CSS.escape(element.localName);
  const looksMadeUp = (text: string) => /\d.*\d|[:«"\\\n]|^_r_/.test(text) || text.length > 60;
  const byAttribute = ["name", "data-action", "action", "href", "type"].flatMap((name) => {
    const value = element.getAttribute(name);
    return value && !looksMadeUp(value) ? [`${tag}[${name}="${value}"]`] : [];
  });
  const id = element.getAttribute("id");
  const classes = Array.from(element.classList).filter((name) => /^[a-z][a-z-]{2,30}$/.test(name));
  const candidates = [
    ...(id && !looksMadeUp(id) ? [`#${CSS.escape(id)}`] : []),
    ...byAttribute,
    ...classes.slice(0, 1).map((name) => `${tag}.${name}`),
    ...(element.matches("body, main, form, nav, textarea, canvas") ? [tag] : []),
  ];
  const host = root instanceof ShadowRoot ? `${selectorOf(root.host)} ` : "";
  const unique = candidates.find((candidate) => root.querySelectorAll(candidate).length === 1);
  if (unique) return host + unique;
  const alike = Array.from(element.parentNode?.children ?? []).filter(
    ({ localName }) => localName === element.localName,
  );
  const step = alike.length > 1 ? `${tag}:nth-of-type(${alike.indexOf(element) + 1})` : tag;
  return element.parentElement ? `${selectorOf(element.parentElement)} > ${step}` : host + step;
}
