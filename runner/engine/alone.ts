// A review of a whole repository has one commit and one side, which stand in both roles. It is tried as a change that
// adds everything: base takes no step, as it takes none on a route that only head has.

import type { SideRole } from "../../crds/report.ts";
import type { Attempt } from "../confirm/attempt.ts";
import { onBothSides } from "./context.ts";

export const alone = <T>(one: T): Record<SideRole, T> => ({ head: one, base: one });

/** Ask it of a run's sources, or of its sides. */
export const isAlone = <T extends object>({ head, base }: Record<SideRole, T>): boolean => head === base;

/** The roles that have something of their own. */
export const rolesOf = <T extends object>(pair: Record<SideRole, T>): SideRole[] =>
  isAlone(pair) ? ["head"] : ["head", "base"];

/** As `onBothSides`, but once for one that stands in both roles. */
export async function onEach<T extends object, Result>(
  pair: Record<SideRole, T>,
  act: (one: T) => Promise<Result>,
): Promise<Record<SideRole, Result>> {
  return isAlone(pair) ? alone(await act(pair.head)) : onBothSides((role) => act(pair[role]));
}

/** Base's pass, where there is no base. */
export const noAttempt = (): Attempt => ({ steps: [], failures: [], startupCalls: [], blocked: true });
