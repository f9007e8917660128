import { formatCount, type PricedCart } from "../cart.ts";
import type { Line } from "../model.ts";
import { formatMoney } from "../money.ts";
import { type Html, html } from "./html.ts";
import type { Page } from "./layout.ts";
import { emptyCart, lineList } from "./lines.ts";

export function cartPage(cart: PricedCart): Page {
  const filled = html`
    <div class="columns">
      <section class="panel">${lineList(cart.lines, removeButton)}</section>
      <section class="panel stack">
        <h2>Summary</h2>
        <p class="total"><span>${formatCount(cart.count)}</span> <span>${formatMoney(cart.totalCents)}</span></p>
        <p class="muted">Delivery is included.</p>
        <a class="button" href="/checkout">Go to checkout</a>
      </section>
    </div>`;
  return {
    title: "Cart",
    content: html`<h1>Your cart</h1>${cart.count > 0 ? filled : html`<section class="panel">${emptyCart}</section>`}`,
  };
}

function removeButton(line: Line): Html {
  return html`
    <form method="post" action="/cart/items/${line.productId}/remove">
      <button class="quiet" aria-label="Remove ${line.name}">Remove</button>
    </form>`;
}
