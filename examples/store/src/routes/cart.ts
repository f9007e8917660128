import { Router } from "express";
import { addToCart, parseQuantity, removeFromCart } from "../cart.ts";
import { getProduct } from "../catalogue.ts";
import { currentCart } from "../session.ts";
import { cartPage } from "../views/cart.ts";
import { sendPage } from "./send-page.ts";

export const cartRoutes = Router();

cartRoutes.get("/cart", (request, response) => {
  sendPage(request, response, cartPage(currentCart(request)));
});

cartRoutes.post("/cart/items", (request, response) => {
  const product = getProduct(request.body?.productId);
  request.session.cart = addToCart(request.session.cart ?? [], product.id, parseQuantity(request.body.quantity));
  request.session.notice = `${product.name} is in your cart.`;
  response.redirect(303, "/cart");
});

cartRoutes.post("/cart/items/:productId/remove", (request, response) => {
  request.session.cart = removeFromCart(request.session.cart ?? [], request.params.productId);
  response.redirect(303, "/cart");
});
