import { join } from "node:path";
import { execa } from "execa";
import { findChromium } from "../../runner/browser/launch.ts";
import { startRegistry } from "../../test/support/registry.ts";
import { cliPath } from "../cli.ts";
import { freePorts } from "../ports.ts";
import { type Benchmark, inTurns, plainEnv, timed } from "./figure.ts";
import { createStore, floorDir, pushes } from "./store.ts";

export const local: Benchmark = async ({ scratch, rounds }) => {
  const store = await createStore(join(scratch, "store"));
  const registry = await startRegistry();
  const $ = execa({ env: { ...plainEnv, npm_config_registry: registry.url } });
  // Each round has a cache and a memory of its own, so its first push finds both empty.
  const push = (head: string) => (round: number) => {
    const home = join(scratch, `home-${round}`);
    const run = $({ env: { TRIALRUN_CACHE_DIR: home, XDG_DATA_HOME: home } });
    return timed(() => run`node ${cliPath} run ${store} --base main --head ${head} --out ${join(home, "out")}`);
  };
  try {
    const { floor, first, second } = await inTurns(rounds, {
      floor: async (round) => {
        const places = [join(scratch, `floor-${round}`), findChromium(), await freePorts(6)];
        return timed(() => $`bash ${join(floorDir, "both.sh")} ${store} ${pushes.first} main ${places}`);
      },
      first: push(pushes.first),
      second: push(pushes.second),
    });
    return [
      { what: "Local run to verdict", against: "a shell script", ours: first, floor, unit: "ms", target: 1.3 },
      { what: "Second push, locally", against: "its first", ours: second, floor: first, unit: "ms", target: 0.6 },
    ];
  } finally {
    await registry.close();
  }
};
