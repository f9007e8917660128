import type { Order } from "../model.ts";
import { formatMoney } from "../money.ts";
import { html } from "./html.ts";
import type { Page } from "./layout.ts";
import { lineList } from "./lines.ts";

export function orderListPage(orders: Order[]): Page {
  const rows = orders.map(
    (order) => html`
      <li>
        <div><a href="/orders/${order.id}">Order ${order.id}</a><p class="muted">${order.address}</p></div>
        <span>${formatMoney(order.totalCents)}</span>
      </li>`,
  );
  return {
    title: "Orders",
    content: html`
      <h1>Your orders</h1>
      <section class="panel">
        ${rows.length > 0 ? html`<ul class="lines">${rows}</ul>` : html`<p class="empty">No orders yet.</p>`}
      </section>`,
  };
}

export function orderPage(order: Order): Page {
  return {
    title: `Order ${order.id}`,
    content: html`
      <h1>Order ${order.id}</h1>
      <div class="columns">
        <section class="panel stack">
          ${lineList(order.lines)}
          <p class="total">Paid ${formatMoney(order.totalCents)}</p>
        </section>
        <section class="panel stack">
          <h2>Deliver to</h2>
          <address>${order.recipient}<br>${order.address}</address>
          ${order.note && html`<p class="muted">${order.note}</p>`}
          ${order.removePackaging && html`<p class="muted">We will take the packaging away.</p>`}
        </section>
      </div>`,
  };
}
