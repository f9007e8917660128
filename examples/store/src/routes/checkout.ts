import { Router } from "express";
import { parseDeliveryWishes, placeOrder } from "../orders.ts";
import { currentCart, currentCustomer } from "../session.ts";
import { checkoutPage } from "../views/checkout.ts";
import { sendPage } from "./send-page.ts";

export const checkoutRoutes = Router();

checkoutRoutes.get("/checkout", (request, response) => {
  sendPage(request, response, checkoutPage(currentCustomer(request), currentCart(request)));
});

checkoutRoutes.post("/checkout", async (request, response) => {
  const order = await placeOrder(currentCustomer(request), currentCart(request), parseDeliveryWishes(request.body));
  request.session.cart = [];
  request.session.notice = "Thank you. Your order is with our workshop.";
  response.redirect(303, `/orders/${order.id}`);
});
