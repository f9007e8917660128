import type { Line } from "../model.ts";
import { formatMoney } from "../money.ts";
import { type Html, html } from "./html.ts";
import { picture } from "./pictures.ts";

export const emptyCart = html`
  <div class="empty">
    <h2>Your cart is empty</h2>
    <a href="/">Browse the furniture</a>
  </div>`;

export function lineList(lines: Line[], action?: (line: Line) => Html): Html {
  const rows = lines.map(
    (line) => html`
      <li>
        ${picture(line.productId)}
        <div><strong>${line.name}</strong><p class="muted">Quantity ${line.quantity}</p></div>
        ${action?.(line)}
        <span>${formatMoney(line.totalCents)}</span>
      </li>`,
  );
  return html`<ul class="lines">${rows}</ul>`;
}
