import { promisify } from "node:util";
import type { Request } from "express";
import { type PricedCart, priceCart } from "./cart.ts";
import { listProducts } from "./catalogue.ts";
import { readProfile } from "./customers.ts";
import type { Cart, Profile } from "./model.ts";
import { Refusal } from "./refusal.ts";

declare module "express-session" {
  interface SessionData {
    customer: Profile;
    cart: Cart;
    notice: string;
  }
}

/** Loads the session from the customer's saved details, under a new session id. */
export async function loadSession(request: Request, customerId: string): Promise<void> {
  await promisify(request.session.regenerate).call(request.session);
  request.session.customer = readProfile(customerId);
}

export async function endSession(request: Request): Promise<void> {
  await promisify(request.session.destroy).call(request.session);
}

export function currentCustomer(request: Request): Profile {
  if (!request.session.customer) throw new Refusal(401, "Sign in first.");
  return request.session.customer;
}

export function currentCart(request: Request): PricedCart {
  return priceCart(request.session.cart ?? [], listProducts());
}
