import { maxQuantity } from "../cart.ts";
import type { Product } from "../model.ts";
import { formatMoney } from "../money.ts";
import { html } from "./html.ts";
import type { Page } from "./layout.ts";
import { picture } from "./pictures.ts";

export function productPage(product: Product): Page {
  const quantities = Array.from({ length: maxQuantity }, (_, index) => index + 1);
  return {
    title: product.name,
    content: html`
      <div class="columns">
        <div class="card">${picture(product.id)}</div>
        <form class="stack" method="post" action="/cart/items">
          <h1>${product.name}</h1>
          <p class="price">${formatMoney(product.priceCents)}</p>
          <p>${product.description}</p>
          <p class="muted">${product.material}. Delivered in ${product.deliveryDays} days.</p>
          <input type="hidden" name="productId" value="${product.id}">
          <label for="quantity">Quantity</label>
          <select id="quantity" name="quantity">
            ${quantities.map((quantity) => html`<option value="${quantity}">${quantity}</option>`)}
          </select>
          <button>Add to cart</button>
        </form>
      </div>`,
  };
}
