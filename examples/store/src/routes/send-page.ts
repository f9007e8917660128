import type { Request, Response } from "express";
import { currentCart } from "../session.ts";
import { layout, type Page } from "../views/layout.ts";

export function sendPage(request: Request, response: Response, page: Page): void {
  const { customer, notice } = request.session;
  delete request.session.notice;
  response.send(layout(page, { customer, notice, cartCount: currentCart(request).count }).markup);
}
