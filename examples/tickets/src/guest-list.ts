import { randomUUID } from "node:crypto";
import { findConcert } from "./concerts.ts";
import { transaction } from "./store/pool.ts";

const concert = await findConcert(process.argv[2]).catch((error: Error) => {
  console.error(`${error.message} Usage: node dist/guest-list.js CONCERT`);
  process.exit(2);
});
const bookings = await transaction((db) => db.all("bookings"));

console.log(`Guest list for ${concert.artist} (${concert.id})`);
console.log(`Printed ${new Date().toISOString()}, copy ${randomUUID()}`);
for (const { concertId, contact, seats, payment } of bookings) {
  if (concertId !== concert.id || !payment) continue;
  console.log(`${contact.name} x${seats}, paid ${payment.paidAt}, door token ${payment.doorToken}`);
}
