import assert from "node:assert/strict";
import { test } from "node:test";
import { addToCart, formatCount, maxQuantity, parseQuantity, priceCart, removeFromCart } from "./cart.ts";

const stool = { id: "stool", name: "Stool", material: "Ash", description: "", priceCents: 4500, deliveryDays: 2 };

test("adding a product twice makes one line", () => {
  assert.deepEqual(addToCart(addToCart([], "stool", 1), "stool", 2), [{ productId: "stool", quantity: 3 }]);
});

test("a line never exceeds the largest quantity", () => {
  assert.equal(addToCart(addToCart([], "stool", maxQuantity), "stool", 1)[0]?.quantity, maxQuantity);
});

test("removing a product keeps the others", () => {
  const cart = addToCart(addToCart([], "stool", 1), "lamp", 1);
  assert.deepEqual(removeFromCart(cart, "stool"), [{ productId: "lamp", quantity: 1 }]);
});

test("products that are no longer sold are not charged for", () => {
  const { count, totalCents } = priceCart(addToCart(addToCart([], "stool", 2), "retired", 1), [stool]);
  assert.deepEqual({ count, totalCents }, { count: 2, totalCents: 9000 });
});

test("a quantity is a small whole number", () => {
  assert.equal(parseQuantity("2"), 2);
  assert.equal(parseQuantity(undefined), 1);
  for (const input of [0, -1, 1.5, 10, "", "two", null, [1]]) assert.throws(() => parseQuantity(input));
});

test("counts are singular or plural", () => {
  assert.deepEqual([0, 1, 2].map(formatCount), ["0 items", "1 item", "2 items"]);
});
