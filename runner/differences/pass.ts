import type { Difference, SideRole } from "../../crds/report.ts";
import type { Call } from "../gateway/protocol.ts";

/** What one step gave on one side. */
export interface StepSample {
  durationMs: number;
  /** One for a request step. Several, in no fixed order, for a parallel one. */
  replies?: { status: number; headers: Record<string, string>; text: string }[];
  /** `structure` is Playwright's aria snapshot. */
  page?: { url: string; text: string; structure: string };
  /** A PNG. */
  screenshot?: Buffer;
  /** There is no exit code after a signal or a timeout. */
  command?: { exitCode?: number | null; stdout: string; stderr: string };
  calls: Call[];
}

/** One pass through a workflow from fresh data. It ends early when a step could not be done. */
export type Pass = StepSample[];

export interface Found extends Pick<Difference, "kind" | "title" | "base" | "head"> {
  stepIndex: number;
  /** All its parts, of which `base` and `head` have the first few. */
  lines: Sides<string>[];
  /** A PNG of head, with what changed marked. */
  pixelDiff?: Buffer;
}

/** One part of a difference: a line, a field or a call. */
export interface Detail extends Pick<Found, "title" | "base" | "head" | "pixelDiff"> {
  /** The same wherever this detail shows again. */
  key: string;
}

export type Sides<T> = Record<SideRole, T>;

/** One thing, as each pass of each side had it. */
export type Samples<T> = Sides<T[]>;

export const mapSides = <T, U>({ base, head }: Sides<T>, change: (value: T) => U): Sides<U> => ({
  base: change(base),
  head: change(head),
});

export const mapSamples = <T, U>(samples: Samples<T>, change: (value: T) => U): Samples<U> =>
  mapSides(samples, (values) => values.map((value) => change(value)));

export const allOf = <T>({ base, head }: Samples<T>): T[] => [...base, ...head];

/** Nothing unless every pass has the part: fewer passes would know less of its noise. */
export function partOf<T, U>(samples: Samples<T>, read: (value: T) => U | undefined): Samples<U> | undefined {
  const parts = mapSamples(samples, read);
  return allOf(parts).includes(undefined) ? undefined : (parts as Samples<U>);
}

export const isSteady = (values: (string | number)[]): boolean => values.every((value) => value === values[0]);

/** Steady within base, steady within head, and not the same. */
export const differsSteadily = ({ base, head }: Samples<string | number>): boolean =>
  isSteady(base) && isSteady(head) && base[0] !== head[0];
