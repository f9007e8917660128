import { writeDatabase } from "./database.ts";
import type { Customer, Product } from "./model.ts";
import { hashPassword } from "./passwords.ts";

const products: Product[] = [
  {
    id: "fen-armchair",
    name: "Fen Armchair",
    material: "Ash and rust wool",
    description: "A deep seat and a high back, for long books and short naps.",
    priceCents: 62000,
    deliveryDays: 10,
  },
  {
    id: "moor-sofa",
    name: "Moor Sofa",
    material: "Moss linen",
    description: "Seats three, or one lying down. The covers come off for washing.",
    priceCents: 148000,
    deliveryDays: 21,
  },
  {
    id: "tarn-table",
    name: "Tarn Dining Table",
    material: "Oiled oak",
    description: "Six places on a solid top that can be sanded back for generations.",
    priceCents: 94000,
    deliveryDays: 14,
  },
  {
    id: "heron-lamp",
    name: "Heron Floor Lamp",
    material: "Walnut and paper",
    description: "Three slim legs under a shade that gives a warm, even light.",
    priceCents: 18900,
    deliveryDays: 2,
  },
  {
    id: "reed-bookcase",
    name: "Reed Bookcase",
    material: "Alder",
    description: "Open shelves, pegged together without a single screw.",
    priceCents: 41000,
    deliveryDays: 7,
  },
  {
    id: "brook-sideboard",
    name: "Brook Sideboard",
    material: "Walnut and brass",
    description: "Two painted doors and three drawers that close without a sound.",
    priceCents: 78000,
    deliveryDays: 3,
  },
];

const customers: Customer[] = [
  {
    id: "ada",
    name: "Ada Lovelace",
    email: "ada@example.com",
    address: "7 Orchard Lane",
    passwordHash: hashPassword("walnut-and-oak"),
  },
];

writeDatabase({ products, customers, orders: [] });
console.log(`Seeded ${products.length} products and ${customers.length} customer.`);
