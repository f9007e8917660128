import { Router } from "express";
import { parseAddress, saveAddress } from "../customers.ts";
import { currentCart, currentCustomer } from "../session.ts";
import { accountPage } from "../views/account.ts";
import { sendPage } from "./send-page.ts";

export const accountRoutes = Router();

accountRoutes.get("/account", (request, response) => {
  sendPage(request, response, accountPage(currentCustomer(request)));
});

accountRoutes.post("/account/address", (request, response) => {
  const customer = currentCustomer(request);
  customer.address = parseAddress(request.body?.address);
  saveAddress(customer.id, customer.address);
  request.session.notice = `We will deliver to ${customer.address}.`;
  response.redirect(303, currentCart(request).count > 0 ? "/checkout" : "/account");
});
