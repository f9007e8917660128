import type { Cart, Line, Product } from "./model.ts";
import { Refusal } from "./refusal.ts";

export const maxQuantity = 9;

export interface PricedCart {
  lines: Line[];
  count: number;
  totalCents: number;
}

export function parseQuantity(input: unknown = 1): number {
  const quantity = typeof input === "string" ? Number(input) : input;
  if (typeof quantity !== "number" || !Number.isInteger(quantity) || quantity < 1 || quantity > maxQuantity) {
    throw new Refusal(400, `Choose a quantity from 1 to ${maxQuantity}.`);
  }
  return quantity;
}

export function addToCart(cart: Cart, productId: string, quantity: number): Cart {
  const held = cart.find((item) => item.productId === productId);
  if (!held) return [...cart, { productId, quantity }];
  const combined = { productId, quantity: Math.min(held.quantity + quantity, maxQuantity) };
  return cart.map((item) => (item === held ? combined : item));
}

export function removeFromCart(cart: Cart, productId: string): Cart {
  return cart.filter((item) => item.productId !== productId);
}

export function priceCart(cart: Cart, products: Product[]): PricedCart {
  const lines = cart.flatMap(({ productId, quantity }) => {
    const product = products.find(({ id }) => id === productId);
    return product ? [{ productId, name: product.name, quantity, totalCents: product.priceCents * quantity }] : [];
  });
  return {
    lines,
    count: lines.reduce((sum, line) => sum + line.quantity, 0),
    totalCents: lines.reduce((sum, line) => sum + line.totalCents, 0),
  };
}

export function formatCount(count: number): string {
  return count === 1 ? "1 item" : `${count} items`;
}
