import { relative, resolve } from "node:path";

/** A path as the user would type it, and never like an option. */
export function nearPath(path: string): string {
  const near = relative(process.cwd(), path) || ".";
  if (near.startsWith("..")) return resolve(path);
  return near.startsWith("-") ? `./${near}` : near;
}
