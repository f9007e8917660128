import { mkdir, readFile, rename, writeFile } from "node:fs/promises";
import type { Rows } from "../model.ts";

export type Table = keyof Rows;
export type Tables = { [T in Table]: Record<string, Rows[T]> };

const path = "data/tickets.json";

export const emptyTables = (): Tables => ({ concerts: {}, customers: {}, bookings: {}, waitlist: {}, promos: {} });

export async function readTables(): Promise<Tables> {
  try {
    return JSON.parse(await readFile(path, "utf8"));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return emptyTables();
    throw error;
  }
}

export async function writeTables(tables: Tables): Promise<void> {
  await mkdir("data", { recursive: true });
  // A reader must never see half a file.
  await writeFile(`${path}.new`, JSON.stringify(tables, null, 2));
  await rename(`${path}.new`, path);
}
