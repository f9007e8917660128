import { readDatabase } from "./database.ts";
import type { Product } from "./model.ts";
import { Refusal } from "./refusal.ts";

export function listProducts(): Product[] {
  return readDatabase().products;
}

export function getProduct(id: unknown): Product {
  const product = listProducts().find((candidate) => candidate.id === id);
  if (!product) throw new Refusal(404, "We do not sell that.");
  return product;
}
