import { Controller } from "../controller/controller.ts";
import { assemble, type Basics } from "../start/assemble.ts";
import { StoreUnavailable } from "../store/errors.ts";
import { holdsWithin, runHook } from "./hook.ts";

// Takes the stopped operator's place, ends every run, and lets go of all that the operator holds.

/** A bucket that is away, or was set up wrongly, must not keep the chart from being removed. */
const assembleWithAnyStore = (basics: Basics) =>
  assemble(basics).catch((err) => {
    if (!(err instanceof StoreUnavailable)) throw err;
    basics.log.warn({ err }, "Going on without the bucket");
    return assemble({ ...basics, settings: { ...basics.settings, storage: {} } });
  });

await runHook(async (basics) => {
  const deps = { ...(await assembleWithAnyStore(basics)), isUninstalling: true };
  const controller = new Controller(deps);
  await controller.start();

  const held = () => [...deps.runs.all()].filter(({ hasFinalizer }) => hasFinalizer).map(({ key }) => key);
  if (!(await holdsWithin(150_000, () => held().length === 0)))
    throw new Error(`These runs still have the finalizer: ${held().slice(0, 20).join(", ")}`);
  const isClear = () => {
    const { running, kept, terminating } = controller.reconciler.occupancy.sandboxes;
    return controller.isIdle && running + kept + terminating === 0;
  };
  if (!(await holdsWithin(60_000, isClear)))
    deps.log.warn(controller.reconciler.occupancy, "Did not wait longer for GitHub, or for namespaces to terminate");
  await deps.audit.close();
  deps.log.info("Every run has been released");
});
