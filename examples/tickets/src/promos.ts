import type { Promo } from "./model.ts";
import { Refusal } from "./refusal.ts";
import { transaction } from "./store/pool.ts";

export async function findPromo(code: string): Promise<Promo> {
  const promo = await transaction((db) => db.find("promos", { code }));
  if (!promo) throw new Refusal(404, "That code is not valid.");
  return promo;
}
