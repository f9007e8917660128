import { Router } from "express";
import { getOrder, listOrders } from "../orders.ts";
import { currentCustomer } from "../session.ts";
import { orderListPage, orderPage } from "../views/orders.ts";
import { sendPage } from "./send-page.ts";

export const orderRoutes = Router();

orderRoutes.get("/orders", (request, response) => {
  sendPage(request, response, orderListPage(listOrders(currentCustomer(request))));
});

orderRoutes.get("/orders/:id", (request, response) => {
  sendPage(request, response, orderPage(getOrder(currentCustomer(request), request.params.id)));
});
