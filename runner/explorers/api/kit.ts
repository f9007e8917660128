import type { Doorman } from "./doorman.ts";
import type { Prober } from "./prober.ts";
import type { Records } from "./records.ts";
import type { Route } from "./route.ts";
import type { Seeds } from "./routes/seeds.ts";

/** What every probe works with. */
export interface Kit {
  prober: Prober;
  records: Records;
  doorman: Doorman;
  routes: Route[];
  seeds: Seeds;
  /** Under which routes have answered, though the source did not show it. */
  prefixes: Set<string>;
}
