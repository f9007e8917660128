import type { Concert } from "./model.ts";
import { Refusal } from "./refusal.ts";
import type { Connection } from "./store/connection.ts";
import { transaction } from "./store/pool.ts";

export function listConcerts(): Promise<Concert[]> {
  return transaction((db) => db.all("concerts"));
}

export async function findConcert(slug: unknown): Promise<Concert> {
  return existing(await transaction((db) => db.find("concerts", { slug: String(slug) })));
}

export async function lockConcert(db: Connection, id: string): Promise<Concert> {
  return existing(await db.lock("concerts", id));
}

/** Exact, since it waits for bookings that are under way. */
export function countSeatsLeft(concertId: string): Promise<number> {
  return transaction(async (db) => (await lockConcert(db, concertId)).seatsLeft);
}

export function changeSeatsLeft(db: Connection, concert: Concert, change: number): Promise<Concert> {
  return db.save("concerts", {
    ...concert,
    seatsLeft: concert.seatsLeft + change,
    updatedAt: new Date().toISOString(),
  });
}

function existing(concert: Concert | undefined): Concert {
  if (!concert) throw new Refusal(404, "There is no such concert.");
  return concert;
}
