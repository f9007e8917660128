import { setTimeout as sleep } from "node:timers/promises";
import { createLogger } from "../lib/log.ts";
import { Redactor } from "../lib/redact.ts";
import { assemble, type Basics, prepare } from "./assemble.ts";
import { Controller } from "./controller/controller.ts";
import type { Deps } from "./controller/deps.ts";
import { collectionPath, objectPath } from "./kube/paths.ts";
import { StoreUnavailable } from "./store/errors.ts";

// The chart's pre-delete hook. It takes the operator's place, ends every run, and lets go of all that the operator holds.

const redactor = new Redactor();
const log = createLogger("uninstall", redactor);

async function within(limitMs: number, isDone: () => boolean | Promise<boolean>): Promise<boolean> {
  for (const deadline = Date.now() + limitMs; Date.now() < deadline; await sleep(500)) if (await isDone()) return true;
  return false;
}

async function stopOperator({ kube, settings }: Pick<Deps, "kube" | "settings">): Promise<void> {
  const { namespace, service: name, podLabels } = settings.operator;
  const path = objectPath("Deployment", { namespace, name });
  if (await kube.find(`${path}/scale`)) await kube.mergePatch(`${path}/scale`, { spec: { replicas: 0 } });
  const labelSelector = Object.entries(podLabels)
    .map((pair) => pair.join("="))
    .join();
  const hasStopped = async () => (await kube.list(collectionPath("Pod", namespace), { labelSelector })).length === 0;
  // The pod of a node that is gone stays listed, and does nothing.
  if (!(await within(30_000, hasStopped))) log.warn("A pod of the operator is still listed");
}

/** A bucket that is away, or was set up wrongly, must not keep the chart from being removed. */
const assembleWithAnyStore = (basics: Basics) =>
  assemble(basics).catch((err) => {
    if (!(err instanceof StoreUnavailable)) throw err;
    log.warn({ err }, "Going on without the bucket");
    return assemble({ ...basics, settings: { ...basics.settings, storage: {} } });
  });

try {
  const basics = await prepare(log, redactor);
  await stopOperator(basics);
  const deps = { ...(await assembleWithAnyStore(basics)), isUninstalling: true };
  const controller = new Controller(deps);
  await controller.start();

  const held = () => [...deps.runs.all()].filter(({ hasFinalizer }) => hasFinalizer).map(({ key }) => key);
  const isClear = () => Object.values(controller.reconciler.occupancy.sandboxes).every((count) => count === 0);
  if (!(await within(150_000, () => held().length === 0)))
    throw new Error(`These runs still have the finalizer: ${held().slice(0, 20).join(", ")}`);
  if (!(await within(60_000, () => controller.isIdle && isClear())))
    log.warn(controller.reconciler.occupancy, "Did not wait longer for GitHub, or for namespaces to terminate");
  await deps.audit.close();
  log.info("Every run has been released");
  process.exit(0);
} catch (err) {
  log.fatal({ err }, "Could not clean up. `helm uninstall --no-hooks` skips this step");
  process.exit(1);
}
