import { createHmac } from "node:crypto";
import type { Contact, Customer } from "./model.ts";
import { Refusal } from "./refusal.ts";
import { transaction } from "./store/pool.ts";

/** Quick, for an example. Real passwords need a slow hash. */
export const hashPassword = (password: string, salt: string): string =>
  createHmac("sha256", salt).update(password).digest("hex");

export async function authenticate(email: string, password: string): Promise<Customer> {
  const customer = await transaction((db) => db.find("customers", { email }));
  if (!customer || hashPassword(password, customer.passwordSalt) !== customer.passwordHash) {
    throw new Refusal(401, "The email or the password is wrong.");
  }
  return customer;
}

/** A contact that is null or left out means the customer. */
export function contactFor(customer: Customer, contact?: Partial<Contact> | null): Contact {
  return { name: String(contact?.name ?? customer.name), email: String(contact?.email ?? customer.email) };
}
