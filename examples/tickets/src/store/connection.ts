import { setTimeout as sleep } from "node:timers/promises";
import type { Rows } from "../model.ts";
import { emptyTables, readTables, type Table, writeTables } from "./file.ts";
import { takeLock } from "./locks.ts";

/** Stands in for the network between an app and its database. */
const roundTripMs = 25;

/** Reads see what is committed. Writes and row locks last until `commit` or `rollback`. */
export class Connection {
  #writes = emptyTables();
  readonly #locks = new Map<string, () => void>();

  async all<T extends Table>(table: T): Promise<Rows[T][]> {
    await sleep(roundTripMs);
    return Object.values({ ...(await readTables())[table], ...this.#writes[table] });
  }

  async find<T extends Table>(table: T, where: Partial<Rows[T]>): Promise<Rows[T] | undefined> {
    const columns = Object.keys(where) as (keyof Rows[T])[];
    return (await this.all(table)).find((row) => columns.every((column) => row[column] === where[column]));
  }

  /** Like SELECT ... FOR UPDATE: waits while another connection has the row. */
  async lock<T extends Table>(table: T, id: string): Promise<Rows[T] | undefined> {
    const key = `${table}/${id}`;
    if (!this.#locks.has(key)) this.#locks.set(key, await takeLock(key));
    return (await this.all(table)).find((row) => row.id === id);
  }

  async save<T extends Table>(table: T, row: Rows[T]): Promise<Rows[T]> {
    await sleep(roundTripMs);
    Object.assign(this.#writes[table], { [row.id]: row });
    return row;
  }

  async commit(): Promise<void> {
    const changed = (Object.keys(this.#writes) as Table[]).filter((table) => Object.keys(this.#writes[table]).length);
    if (changed.length > 0) await this.#flush(changed);
    this.rollback();
  }

  rollback(): void {
    this.#writes = emptyTables();
    for (const unlock of this.#locks.values()) unlock();
    this.#locks.clear();
  }

  async #flush(changed: Table[]): Promise<void> {
    await sleep(roundTripMs);
    const unlock = await takeLock("file");
    try {
      const tables = await readTables();
      for (const table of changed) Object.assign(tables[table], this.#writes[table]);
      await writeTables(tables);
    } finally {
      unlock();
    }
  }
}
