import { maxAddressLength } from "../customers.ts";
import type { Profile } from "../model.ts";
import { html } from "./html.ts";
import type { Page } from "./layout.ts";

export function accountPage(customer: Profile): Page {
  return {
    title: "Account",
    content: html`
      <section class="panel narrow stack">
        <h1>Your account</h1>
        <p class="muted">${customer.name} · ${customer.email}</p>
        <form class="stack" method="post" action="/account/address">
          <label for="address">Address</label>
          <input id="address" name="address" value="${customer.address}" maxlength="${maxAddressLength}" required>
          <button>Save address</button>
        </form>
        <form method="post" action="/logout"><button class="quiet">Sign out</button></form>
      </section>`,
  };
}
