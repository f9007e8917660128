import type { Product } from "../model.ts";
import { formatMoney } from "../money.ts";
import { type Html, html } from "./html.ts";
import type { Page } from "./layout.ts";
import { picture } from "./pictures.ts";

export function cataloguePage(products: Product[]): Page {
  return {
    title: "Furniture",
    content: html`
      <div class="page-heading">
        <h1>Furniture for the long run</h1>
        <div class="search" role="search">
          <label for="search">Search</label>
          <input id="search" type="search" placeholder="Oak, lamp, sofa…">
        </div>
      </div>
      <ul class="products">${products.map(productCard)}</ul>
      <p id="no-matches" class="muted" role="status" hidden>Nothing matches that.</p>
      <script type="module" src="/search.js"></script>`,
  };
}

function productCard(product: Product): Html {
  return html`
    <li class="card" data-keywords="${product.name} ${product.material}">
      ${picture(product.id)}
      <div class="card-body">
        <div>
          <h2 id="name-${product.id}"><a href="/products/${product.id}">${product.name}</a></h2>
          <p class="muted">${product.material} · ${formatMoney(product.priceCents)}</p>
        </div>
        <form method="post" action="/cart/items">
          <input type="hidden" name="productId" value="${product.id}">
          <button aria-describedby="name-${product.id}">Add to cart</button>
        </form>
      </div>
    </li>`;
}
