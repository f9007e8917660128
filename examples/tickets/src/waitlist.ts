import { randomUUID } from "node:crypto";
import { findConcert } from "./concerts.ts";
import type { Contact, WaitlistEntry } from "./model.ts";
import { transaction } from "./store/pool.ts";

export async function joinWaitlist(slug: unknown, contact: Contact): Promise<WaitlistEntry> {
  const { id: concertId } = await findConcert(slug);
  const entry = { id: randomUUID(), concertId, contact, joinedAt: new Date().toISOString() };
  return transaction((db) => db.save("waitlist", entry));
}
