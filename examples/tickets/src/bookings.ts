import { randomUUID } from "node:crypto";
import { changeSeatsLeft, findConcert, lockConcert } from "./concerts.ts";
import { contactFor } from "./customers.ts";
import { log } from "./log.ts";
import type { Booking, Contact, Customer } from "./model.ts";
import { charge } from "./payments.ts";
import { findPromo } from "./promos.ts";
import { Refusal } from "./refusal.ts";
import { transaction } from "./store/pool.ts";

export interface Order {
  concert?: string;
  seats?: number | string;
  promo?: string;
  note?: string;
  contact?: Contact | null;
}

export async function holdSeats(customer: Customer, order: Order): Promise<Booking> {
  const seats = Number(order.seats ?? 1);
  if (!Number.isInteger(seats) || seats < 1 || seats > 6) throw new Refusal(400, "Choose from 1 to 6 seats.");
  const { id: concertId } = await findConcert(order.concert);
  const percentOff = order.promo ? (await findPromo(String(order.promo))).percentOff : 0;

  return transaction(async (db) => {
    const concert = await lockConcert(db, concertId);
    if (concert.seatsLeft < seats) throw new Refusal(409, "There are not enough seats left.");
    await changeSeatsLeft(db, concert, -seats);
    return db.save("bookings", {
      id: randomUUID(),
      concertId,
      customerId: customer.id,
      contact: contactFor(customer, order.contact),
      seats,
      note: String(order.note ?? ""),
      totalCents: Math.round((concert.priceCents * seats * (100 - percentOff)) / 100),
      status: "held",
      createdAt: new Date().toISOString(),
    });
  });
}

export async function findBooking(customer: Customer, id: string): Promise<Booking> {
  return ownedBy(customer, await transaction((db) => db.find("bookings", { id })));
}

export function payBooking(customer: Customer, id: string): Promise<Booking> {
  return transaction(async (db) => {
    const booking = stillHeld(ownedBy(customer, await db.lock("bookings", id)));
    const payment = await charge(booking);
    return db.save("bookings", { ...booking, status: "paid", payment });
  });
}

export function cancelBooking(customer: Customer, id: string): Promise<Booking> {
  return transaction(async (db) => {
    const booking = stillHeld(ownedBy(customer, await db.lock("bookings", id)));
    const concert = await lockConcert(db, booking.concertId);
    await changeSeatsLeft(db, concert, booking.seats);
    log(`Cancelled booking ${id}`);
    return db.save("bookings", { ...booking, status: "cancelled" });
  });
}

function ownedBy(customer: Customer, booking: Booking | undefined): Booking {
  if (booking?.customerId !== customer.id) throw new Refusal(404, "There is no such booking.");
  return booking;
}

function stillHeld(booking: Booking): Booking {
  if (booking.status !== "held") throw new Refusal(409, `This booking is already ${booking.status}.`);
  return booking;
}
