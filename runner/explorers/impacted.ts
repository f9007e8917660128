import type { Impact, Impacted } from "../../crds/report.ts";
import { newRoute, outlineOf, type Route, toTemplate } from "./api/route.ts";

// How much the code graph speaks for trying something: 0 if it is not known to lead to the change, or else from 1 for
// the first entry of the impact down to a half for the last.

function weightOf(impact: Impact | undefined, fits: (entry: Impacted) => boolean): number {
  const entries = impact?.entries ?? [];
  const index = entries.findIndex(fits);
  return index < 0 ? 0 : 1 - index / entries.length / 2;
}

const segmentsOf = (path: string) => outlineOf(toTemplate(path)).split("/").filter(Boolean);

function addressOf({ kind, name }: Impacted): { method: string; path: string } | undefined {
  const [method = "", path = ""] = kind === "page" ? ["GET", name] : name.split(" ");
  return kind === "page" || kind === "route" ? { method, path } : undefined;
}

/** What is `asked` may have a prefix that the source does not show, as when it comes from a setting. */
function isServedBy(wanted: string[], asked: string[]): boolean {
  const prefix = asked.slice(0, Math.max(0, asked.length - wanted.length));
  return (
    prefix.every((word) => /^(api|v\d+)$/.test(word)) &&
    asked.length >= wanted.length &&
    wanted.every((word, index) => word.includes("{}") || word === asked[prefix.length + index])
  );
}

/** Each is compared with every route, so it is read once. */
const readAddresses = new WeakMap<Impacted, { method?: string; segments: string[] }>();

function readAddress(entry: Impacted) {
  const known = readAddresses.get(entry);
  if (known) return known;
  const { method, path = "" } = addressOf(entry) ?? {};
  const address = { method, segments: segmentsOf(path) };
  readAddresses.set(entry, address);
  return address;
}

export function weightOfAddress(impact: Impact | undefined, path: string, method: string): number {
  const asked = segmentsOf(path);
  return weightOf(impact, (entry) => {
    const address = readAddress(entry);
    return (address.method === method || address.method === "ANY") && isServedBy(address.segments, asked);
  });
}

/** `words` are a program's name, or the path of a subcommand. */
export const weightOfCommand = (impact: Impact | undefined, words: string[]): number =>
  weightOf(impact, ({ kind, name }) => kind === "command" && ` ${name} `.includes(` ${words.join(" ")} `));

/** The graph follows mounts and frameworks that the prober's own reading of the source may miss. */
export const impactedRoutes = (impact: Impact | undefined, main: string | undefined): Route[] =>
  (impact?.entries ?? []).flatMap((entry) => {
    const address = entry.kind === "route" && addressOf(entry);
    return address
      ? newRoute(address.method, address.path, { service: entry.service === main ? undefined : entry.service })
      : [];
  });

/** What leads to the change and can be opened as it is written. */
export const plainAddresses = (impact: Impact | undefined): string[] =>
  (impact?.entries ?? []).flatMap((entry) => {
    const { method = "", path = "" } = addressOf(entry) ?? {};
    return ["GET", "ANY"].includes(method) && /^[\w/.-]+$/.test(path) ? path : [];
  });
