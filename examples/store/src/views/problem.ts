import { html } from "./html.ts";
import type { Page } from "./layout.ts";

export function problemPage(message: string): Page {
  return {
    title: "Sorry",
    content: html`
      <section class="panel narrow stack">
        <h1>Sorry</h1>
        <p role="alert">${message}</p>
        <a href="/">Back to the shop</a>
      </section>`,
  };
}
