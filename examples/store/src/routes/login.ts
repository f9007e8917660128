import { Router } from "express";
import { authenticate } from "../customers.ts";
import { endSession, loadSession } from "../session.ts";
import { loginPage } from "../views/login.ts";
import { sendPage } from "./send-page.ts";

export const loginRoutes = Router();

loginRoutes.get("/login", (request, response) => {
  sendPage(request, response, loginPage());
});

loginRoutes.post("/login", async (request, response) => {
  const customer = authenticate(request.body?.email, request.body?.password);
  if (!customer) {
    sendPage(request, response.status(401), loginPage("That email and password do not match."));
    return;
  }
  const guestCart = request.session.cart ?? [];
  await loadSession(request, customer.id);
  request.session.cart = guestCart;
  response.redirect(303, guestCart.length > 0 ? "/checkout" : "/");
});

loginRoutes.post("/logout", async (request, response) => {
  await endSession(request);
  response.redirect(303, "/");
});
