import { html as escapingTemplate } from "hono/html";
import type { HtmlEscapedString } from "hono/utils/html";
import { printable, truncate } from "../../lib/text.ts";
import { type FitOptions, fit } from "../fit.ts";

export type Html = HtmlEscapedString;
export type Content = Html | string | number | false | undefined | Content[];

const maxTextLength = 4000;

/** Every plain string is cut, cleared of control characters and escaped here, so no caller can forget to. */
export function html(strings: TemplateStringsArray, ...values: Content[]): Html {
  // Hono returns a promise only when it is given one.
  return escapingTemplate(strings, ...values.map(clean)) as Html;
}

function clean(value: Content): Content {
  if (Array.isArray(value)) return value.map(clean);
  return typeof value === "string" ? printable(truncate(value, maxTextLength)) : value;
}

/** The items that there is room for, inside `wrap`, and a count of the others. Nothing at all for no items. */
export function bounded<Item>(
  items: readonly Item[],
  options: FitOptions<Item>,
  render: (item: Item, index: number) => Html,
  wrap: (shown: Html[]) => Content = (shown) => shown,
): Html | undefined {
  if (items.length === 0) return undefined;
  const { shown, omitted } = fit(items, options, render);
  return html`${wrap(shown)}${omitted > 0 && remark(`${omitted} more did not fit on this page.`)}`;
}

export const remark = (text: Content): Html => html`<p class="remark">${text}</p>`;
