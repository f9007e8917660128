import type { PricedCart } from "./cart.ts";
import { readDatabase, updateDatabase } from "./database.ts";
import type { Order, Profile } from "./model.ts";
import { charge } from "./payments.ts";
import { Refusal } from "./refusal.ts";

export const maxNoteLength = 200;
const firstOrderNumber = 1001;

export type DeliveryWishes = Pick<Order, "note" | "removePackaging">;

export function parseDeliveryWishes(input: { note?: unknown; removePackaging?: unknown } = {}): DeliveryWishes {
  const note = input.note ?? "";
  if (typeof note !== "string" || note.length > maxNoteLength) {
    throw new Refusal(400, `A note is text of up to ${maxNoteLength} characters.`);
  }
  return {
    note: note.trim() || null,
    removePackaging: input.removePackaging === true || input.removePackaging === "on",
  };
}

export async function placeOrder(customer: Profile, cart: PricedCart, wishes: DeliveryWishes): Promise<Order> {
  if (cart.count === 0) throw new Refusal(409, "Your cart is empty.");
  const payment = await charge(cart.totalCents, customer.email);
  return updateDatabase(({ orders }) => {
    const order: Order = {
      id: String(firstOrderNumber + orders.length),
      customerId: customer.id,
      recipient: customer.name,
      address: customer.address,
      lines: cart.lines,
      totalCents: cart.totalCents,
      ...wishes,
      chargeId: payment.id,
      paid: payment.paid,
    };
    orders.push(order);
    return order;
  });
}

export function listOrders(customer: Profile): Order[] {
  return readDatabase().orders.filter(({ customerId }) => customerId === customer.id);
}

export function getOrder(customer: Profile, orderId: string): Order {
  const order = listOrders(customer).find(({ id }) => id === orderId);
  if (!order) throw new Refusal(404, "You have no order with that number.");
  return order;
}
