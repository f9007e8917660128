import { Router } from "express";
import { getProduct, listProducts } from "../catalogue.ts";
import { cataloguePage } from "../views/catalogue.ts";
import { productPage } from "../views/product.ts";
import { sendPage } from "./send-page.ts";

export const catalogueRoutes = Router();

catalogueRoutes.get("/", (request, response) => {
  sendPage(request, response, cataloguePage(listProducts()));
});

catalogueRoutes.get("/products/:id", (request, response) => {
  sendPage(request, response, productPage(getProduct(request.params.id)));
});
