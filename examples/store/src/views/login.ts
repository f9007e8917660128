import { html } from "./html.ts";
import type { Page } from "./layout.ts";

export function loginPage(problem?: string): Page {
  return {
    title: "Welcome back",
    content: html`
      <form class="panel narrow stack" method="post" action="/login">
        <h1>Welcome back</h1>
        ${problem && html`<p class="notice problem" role="alert">${problem}</p>`}
        <label for="email">Email</label>
        <input id="email" name="email" type="email" autocomplete="username" required>
        <label for="password">Password</label>
        <input id="password" name="password" type="password" autocomplete="current-password" required>
        <button>Sign in</button>
      </form>`,
  };
}
