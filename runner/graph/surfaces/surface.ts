import { type Definition, type Expression, fileOf, type Span, type Unit } from "../facts.ts";

/** A route, a page or a command. What is called or named in its span is what it leads to. */
export interface Surface extends Span {
  kind: "route" | "page" | "command";
  name: string;
  unit: Unit;
  /** What else it leads to. */
  handlers?: Expression[];
  /** The function that it is a branch of. */
  servedBy?: Definition;
}

/** What `work` makes of the files under a topic, but for tests. It works once, when first asked. */
export type Gathered = <T>(topic: string, work: (units: Unit[]) => T) => T;

/** Where a router stands. */
export interface Place {
  prefix: string;
  middleware: Expression[];
}

export const root: Place = { prefix: "", middleware: [] };
export const maxPlaces = 20;
export const anyMethod = "ANY";
export const httpMethod = /^(get|post|put|patch|delete|head|options)$/i;

export function route(
  method: string,
  path: string,
  unit: Unit,
  { start, end }: Span,
  handlers?: Expression[],
): Surface {
  return { kind: "route", name: `${method.toUpperCase()} ${joinAsWritten(path)}`, unit, start, end, handlers };
}

export function page(path: string, unit: Unit, { start, end }: Span, handlers?: Expression[]): Surface {
  return { kind: "page", name: joinPaths(path), unit, start, end, handlers };
}

export function command(name: string, unit: Unit, { start, end }: Span, handlers?: Expression[]): Surface {
  return { kind: "command", name, unit, start, end, handlers };
}

/** A command that is a whole file. */
export const program = (name: string, unit: Unit, handlers: Expression[] = [fileOf(unit)]): Surface =>
  command(name, unit, { start: 0, end: 0 }, handlers);

export const encloses = (outer: Span, inner: Span): boolean =>
  outer !== inner && outer.start <= inner.start && inner.end <= outer.end;

/** Keeps a last slash. Routes are probed by name, and some frameworks refuse or throw when it is left out. */
export const joinAsWritten = (...parts: string[]): string =>
  `/${parts.filter(Boolean).join("/")}`.replace(/\/{2,}/g, "/");

export const joinPaths = (...parts: string[]): string => joinAsWritten(...parts).replace(/(?<=.)\/$/, "");
