import { randomBytes } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";

const dir = process.env.DATA_DIR ?? "data";
mkdirSync(dir, { recursive: true });

const pastes = new Map();
for (const file of readdirSync(dir)) {
  const paste = JSON.parse(readFileSync(`${dir}/${file}`, "utf8"));
  pastes.set(paste.id, paste);
}

export const all = () => [...pastes.values()].sort((a, b) => b.created.localeCompare(a.created));
export const find = (id) => pastes.get(id);

export async function add(title, text) {
  const paste = { id: randomBytes(4).toString("hex"), title, text, created: new Date().toISOString() };
  writeFileSync(`${dir}/${paste.id}.json`, JSON.stringify(paste));
  pastes.set(paste.id, paste);
  return paste;
}

export function remove(id) {
  pastes.delete(id);
  rmSync(`${dir}/${id}.json`);
}
