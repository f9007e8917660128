import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { execa } from "execa";
import { localRedactor, withLocalSandbox } from "../../cli/local-run.ts";
import { quietDisplay } from "../../cli/progress.ts";
import { createLoneSide, timeoutsOf } from "../../runner/engine/start/sides.ts";
import { Checkout } from "../../runner/project/checkout.ts";
import { loadConfigs } from "../../runner/project/configs.ts";
import type { Side } from "../../runner/side/side.ts";
import { freePorts } from "../ports.ts";
import { type Benchmark, inTurns, plainEnv, timed } from "./figure.ts";
import { createStore } from "./store.ts";

export const reset: Benchmark = async ({ scratch, rounds }) => {
  const store = await createStore(join(scratch, "store"));
  await execa("sh", ["-c", "npm ci --no-audit --no-fund && npm run build && npm run seed"], { cwd: store });
  return withLocalSandbox({ isolation: true, display: quietDisplay }, localRedactor(), async (environment) => {
    const checkout = await Checkout.open(store, environment.scratch, environment.signal);
    const source = await checkout.head("main", []);
    const { head: config } = await loadConfigs({ head: source, base: source }, {});
    const setup = { name: "head", source, mocks: {}, timeouts: timeoutsOf(config) };
    const side = await createLoneSide(environment.sandbox, config, setup);
    const { failure } = await side.bringUp();
    if (failure) throw new Error(`The store does not ${failure.stage}:\n${failure.log}`);
    // The first reset finds the side fresh, and does nothing.
    await side.reset({});
    const times = await inTurns(rounds * 5, { ours: () => timeReset(side), floor: () => timeStart(store) });
    return [{ what: "Reset of a side", against: "`npm start` until ready", ...times, unit: "ms", target: 1.2 }];
  });
};

async function timeReset(side: Side): Promise<number> {
  await side.service()?.runStep("npm run seed", 60_000, {});
  return timed(async () => {
    const { failure } = await side.reset({});
    if (failure) throw new Error(`The store does not start again:\n${failure.log}`);
  });
}

async function timeStart(cwd: string): Promise<number> {
  const port = await freePorts();
  const isReady = () =>
    fetch(`http://127.0.0.1:${port}/healthz`)
      .then(({ ok }) => ok)
      .catch(() => false);
  const startedAt = performance.now();
  const env = { PORT: `${port}`, ...plainEnv };
  const server = execa("npm", ["start"], { cwd, env, detached: true, reject: false });
  while (!(await isReady())) {
    if (server.exitCode !== null) throw new Error(`The store does not start:\n${(await server).stderr}`);
    await sleep(5);
  }
  const ms = performance.now() - startedAt;
  if (server.pid) process.kill(-server.pid, "SIGKILL");
  await server;
  return ms;
}
