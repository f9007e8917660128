import { randomBytes, randomUUID } from "node:crypto";
import { log } from "./log.ts";
import type { Booking } from "./model.ts";
import { Refusal } from "./refusal.ts";

export async function charge(booking: Booking): Promise<Booking["payment"]> {
  const result = await requestCharge(booking).catch((error: Error) => {
    log(`The payment provider gave no usable answer: ${error.message}`);
    throw new Refusal(502, "We could not reach our payment provider. Please try again.");
  });
  if (!result.paid) throw new Refusal(402, "The payment was declined.");
  return { chargeId: result.id, paidAt: new Date().toISOString(), doorToken: randomBytes(18).toString("base64url") };
}

async function requestCharge(booking: Booking): Promise<{ id: string; paid: boolean }> {
  const response = await fetch("https://api.payments.example/v1/charges", {
    method: "POST",
    headers: {
      authorization: `Bearer ${process.env.PAYMENTS_KEY}`,
      "content-type": "application/json",
      "x-request-id": randomUUID(),
    },
    body: JSON.stringify({
      amount: booking.totalCents,
      currency: "usd",
      customer: booking.customerId,
      reference: booking.id,
      created: Math.floor(Date.now() / 1000),
    }),
    signal: AbortSignal.timeout(5000),
  });
  if (!response.ok && response.status !== 402) throw new Error(`status ${response.status}`);
  return response.json();
}
