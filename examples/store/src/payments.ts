import { Refusal } from "./refusal.ts";

export interface Charge {
  id: string;
  paid: boolean;
}

export async function charge(amountCents: number, email: string): Promise<Charge> {
  const result = await requestCharge(amountCents, email).catch((error: Error) => {
    console.warn(`The payment provider gave no usable answer: ${error.message}`);
    throw new Refusal(502, "We could not reach our payment provider. Please try again.");
  });
  if (!result.paid) throw new Refusal(402, "The payment was declined.");
  return result;
}

async function requestCharge(amountCents: number, email: string): Promise<Charge> {
  const response = await fetch("https://api.payments.example/v1/charges", {
    method: "POST",
    headers: { authorization: `Bearer ${process.env.PAYMENTS_KEY}`, "content-type": "application/json" },
    body: JSON.stringify({ amount: amountCents, currency: "usd", email }),
    signal: AbortSignal.timeout(10_000),
  });
  if (!response.ok && response.status !== 402) throw new Error(`status ${response.status}`);
  return (await response.json()) as Charge;
}
