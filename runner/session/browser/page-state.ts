// biome-ignore-all lint/performance/useDomNodeTextContent: only rendered text counts as shown
import type { Page } from "playwright-core";
import type { PageExpectation } from "../../../crds/step.ts";
import type { PageState } from "../observation.ts";

const maxTextLength = 2_000_000;

/** The text that a person can see, in frames and open shadow roots too. Throws while the page is being replaced. */
export async function readPage(page: Page): Promise<PageState> {
  const [main, ...inner] = page.frames().slice(0, 20);
  const texts = await Promise.all([
    main?.evaluate(visibleText, maxTextLength),
    ...inner
      .filter((frame) => frame.url() !== "")
      .map((frame) => frame.evaluate(visibleText, maxTextLength).catch(() => "")),
  ]);
  return { url: page.url(), text: texts.map(String).join("\n").slice(0, maxTextLength) };
}

/** Runs in the page. */
export function visibleText(limit: number): string {
  const parts = [document.body?.innerText ?? document.documentElement?.textContent ?? ""];
  const roots: ParentNode[] = [document];
  for (const root of roots) {
    for (const { shadowRoot } of Array.from(root.querySelectorAll("*"))) {
      if (!shadowRoot) continue;
      roots.push(shadowRoot);
      for (const child of Array.from(shadowRoot.children)) {
        if (child instanceof HTMLElement && child.getClientRects().length > 0) parts.push(child.innerText);
      }
    }
  }
  return parts.join("\n").slice(0, limit);
}

/** Runs in the page. What its visible fields hold, which is no part of its text. */
export function fieldValues(): string {
  const others = "[type=password], [type=checkbox], [type=radio], [type=file], [type=submit], [type=button]";
  return Array.from(document.querySelectorAll<HTMLInputElement>(`textarea, input:not(${others})`))
    .flatMap((field) => (field.value && field.checkVisibility() ? [field.value] : []))
    .join("\n");
}

// Style sheets change case and layout changes white space, so neither counts.
export const comparable = (text: string) => text.normalize().replace(/\s+/g, " ").trim().toLowerCase();

export function unmetPart(expectation: PageExpectation, page: PageState): keyof PageExpectation | undefined {
  const { text, noText, value, url, download, effect } = expectation;
  const shown = comparable(page.text);
  if (download !== undefined && !page.downloads?.some((name) => name.includes(download))) return "download";
  if (effect !== undefined && !page.traces?.includes(effect)) return "effect";
  if (url !== undefined && ![url, encodeURI(url)].some((form) => page.url.includes(form))) return "url";
  if (text !== undefined && !shown.includes(comparable(text))) return "text";
  if (value !== undefined && !comparable(page.values ?? "").includes(comparable(value))) return "value";
  return noText !== undefined && shown.includes(comparable(noText)) ? "noText" : undefined;
}
