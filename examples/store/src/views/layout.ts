import { formatCount } from "../cart.ts";
import type { Profile } from "../model.ts";
import { type Html, html } from "./html.ts";

export interface Page {
  title: string;
  content: Html;
}

interface Visitor {
  customer?: Profile;
  notice?: string;
  cartCount: number;
}

export function layout(page: Page, { customer, notice, cartCount }: Visitor): Html {
  const accountLinks = customer
    ? html`<a href="/orders">Orders</a><a href="/account">${customer.name}</a>`
    : html`<a href="/login">Account</a>`;
  return html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8">
        <meta name="viewport" content="width=device-width, initial-scale=1">
        <title>${page.title} · Alder &amp; Ash</title>
        <link rel="icon" href="/favicon.svg">
        <link rel="stylesheet" href="/store.css">
      </head>
      <body>
        <header>
          <a class="brand" href="/">Alder &amp; Ash</a>
          <nav aria-label="Main">
            <a href="/">Furniture</a>
            ${accountLinks}
            <a class="cart-link" href="/cart" data-testid="cart">Cart · ${formatCount(cartCount)}</a>
          </nav>
        </header>
        <main>
          ${notice && html`<p class="notice" role="status">${notice}</p>`}
          ${page.content}
        </main>
        <footer>Made slowly, from trees that we can name.</footer>
      </body>
    </html>`;
}
