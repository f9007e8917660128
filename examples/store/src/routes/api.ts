import { Router } from "express";
import { addToCart, parseQuantity } from "../cart.ts";
import { getProduct, listProducts } from "../catalogue.ts";
import { getOrder, listOrders, parseDeliveryWishes, placeOrder } from "../orders.ts";
import { currentCart, currentCustomer } from "../session.ts";

export const apiRoutes = Router();

apiRoutes.get("/products", (_request, response) => {
  response.json(listProducts());
});

apiRoutes.get("/cart", (request, response) => {
  response.json(currentCart(request));
});

apiRoutes.post("/cart/items", (request, response) => {
  const product = getProduct(request.body?.productId);
  request.session.cart = addToCart(request.session.cart ?? [], product.id, parseQuantity(request.body.quantity));
  response.json(currentCart(request));
});

apiRoutes.get("/orders", (request, response) => {
  response.json(listOrders(currentCustomer(request)));
});

apiRoutes.post("/orders", async (request, response) => {
  const order = await placeOrder(currentCustomer(request), currentCart(request), parseDeliveryWishes(request.body));
  request.session.cart = [];
  response.status(201).location(`/api/orders/${order.id}`).json(order);
});

apiRoutes.get("/orders/:id", (request, response) => {
  response.json(getOrder(currentCustomer(request), request.params.id));
});
