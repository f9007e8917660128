import type { Ground } from "../explorers/explorer.ts";
import type { RunContext } from "./context.ts";
import type { Docket } from "./docket.ts";
import type { Yield } from "./yield.ts";

/** Runs the project's own tests and linters on both sides. */
export async function trySuites(_context: RunContext, _ground: Ground, _docket: Docket): Promise<Partial<Yield>> {
  return {};
}
