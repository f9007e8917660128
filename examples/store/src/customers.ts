import { type Database, readDatabase, updateDatabase } from "./database.ts";
import type { Customer, Profile } from "./model.ts";
import { passwordMatches } from "./passwords.ts";
import { Refusal } from "./refusal.ts";

export const maxAddressLength = 120;

export function authenticate(email: unknown, password: unknown): Customer | undefined {
  if (typeof email !== "string" || typeof password !== "string") return undefined;
  const customer = readDatabase().customers.find((candidate) => candidate.email === email.trim().toLowerCase());
  return customer && passwordMatches(password, customer.passwordHash) ? customer : undefined;
}

export function readProfile(customerId: string): Profile {
  const { id, name, email, address } = getCustomer(readDatabase(), customerId);
  return { id, name, email, address };
}

export function parseAddress(input: unknown): string {
  const address = typeof input === "string" ? input.trim().replace(/\s+/g, " ") : "";
  if (address === "" || address.length > maxAddressLength) {
    throw new Refusal(400, `Give an address of up to ${maxAddressLength} characters.`);
  }
  return address;
}

export function saveAddress(customerId: string, address: string): void {
  updateDatabase((database) => {
    getCustomer(database, customerId).address = address;
  });
}

function getCustomer(database: Database, customerId: string): Customer {
  const customer = database.customers.find(({ id }) => id === customerId);
  if (!customer) throw new Refusal(401, "That account no longer exists.");
  return customer;
}
