import { randomBytes, randomUUID } from "node:crypto";
import { hashPassword } from "./customers.ts";
import { log } from "./log.ts";
import { emptyTables, writeTables } from "./store/file.ts";

const now = new Date().toISOString();
const passwordSalt = randomBytes(16).toString("hex");

function withIds<T>(rows: T[]): Record<string, T & { id: string }> {
  return Object.fromEntries(rows.map((row) => ({ id: randomUUID(), ...row })).map((row) => [row.id, row]));
}

const concerts = [
  {
    slug: "night-owls",
    artist: "The Night Owls",
    blurb: "Seven brass players and one very late encore.",
    date: "Friday 14 March",
    priceCents: 3200,
    seatsLeft: 120,
  },
  {
    slug: "mira-vale",
    artist: "Mira Vale",
    blurb: "Songs from the coast, for voice and a borrowed piano.",
    date: "Saturday 22 March",
    priceCents: 4500,
    seatsLeft: 2,
  },
  {
    slug: "paper-moons",
    artist: "Paper Moons",
    blurb: "Slow synthesizers under a ceiling of lights.",
    date: "Thursday 3 April",
    priceCents: 2800,
    seatsLeft: 64,
  },
];

await writeTables({
  ...emptyTables(),
  concerts: withIds(concerts.map((concert) => ({ ...concert, updatedAt: now }))),
  customers: withIds([
    {
      name: "Ada Lovelace",
      email: "ada@example.com",
      passwordSalt,
      passwordHash: hashPassword("front-row", passwordSalt),
    },
  ]),
  promos: withIds([{ code: "EARLYBIRD", percentOff: 25, createdAt: now }]),
});
log(`Seeded ${concerts.length} concerts, 1 customer and 1 promo code.`);
