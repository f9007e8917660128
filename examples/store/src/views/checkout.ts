import { formatCount, type PricedCart } from "../cart.ts";
import type { Profile } from "../model.ts";
import { formatMoney } from "../money.ts";
import { maxNoteLength } from "../orders.ts";
import { type Html, html } from "./html.ts";
import type { Page } from "./layout.ts";
import { emptyCart, lineList } from "./lines.ts";

export function checkoutPage(customer: Profile, cart: PricedCart): Page {
  return {
    title: "Checkout",
    content: html`
      <h1>Checkout</h1>
      <div class="columns">
        <section class="panel">${cart.count > 0 ? orderForm(cart) : emptyCart}</section>
        <section class="panel stack">
          <h2>Deliver to</h2>
          <address>${customer.name}<br>${customer.address}</address>
          <a href="/account">Change address</a>
        </section>
      </div>`,
  };
}

function orderForm(cart: PricedCart): Html {
  return html`
    <form class="stack" method="post" action="/checkout">
      ${lineList(cart.lines)}
      <p class="total"><span>${formatCount(cart.count)}</span> <span>${formatMoney(cart.totalCents)}</span></p>
      <label for="note">Note for the driver</label>
      <input id="note" name="note" maxlength="${maxNoteLength}">
      <label class="choice"><input type="checkbox" name="removePackaging"> Take the packaging away</label>
      <button>Place order</button>
    </form>`;
}
