import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import type { Customer, Order, Product } from "./model.ts";

export interface Database {
  products: Product[];
  customers: Customer[];
  orders: Order[];
}

const folder = new URL("../data/", import.meta.url);
const file = new URL("store.json", folder);

// Nothing is cached, so that the shop can be seeded while it runs.
export function readDatabase(): Database {
  if (!existsSync(file)) return { products: [], customers: [], orders: [] };
  return JSON.parse(readFileSync(file, "utf8"));
}

export function writeDatabase(database: Database): void {
  const draft = new URL(`store.${process.pid}.tmp`, folder);
  mkdirSync(folder, { recursive: true });
  writeFileSync(draft, JSON.stringify(database, null, 2));
  renameSync(draft, file);
}

export function updateDatabase<Result>(change: (database: Database) => Result): Result {
  const database = readDatabase();
  const result = change(database);
  writeDatabase(database);
  return result;
}
