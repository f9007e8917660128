import { createPool } from "generic-pool";
import { Connection } from "./connection.ts";

export const pool = createPool(
  { create: async () => new Connection(), destroy: async (connection) => connection.rollback() },
  { max: 3, acquireTimeoutMillis: 600 },
);

export async function transaction<T>(work: (db: Connection) => Promise<T>): Promise<T> {
  const db = await pool.acquire();
  try {
    const result = await work(db);
    await db.commit();
    return result;
  } catch (error) {
    db.rollback();
    throw error;
  } finally {
    await pool.release(db);
  }
}
