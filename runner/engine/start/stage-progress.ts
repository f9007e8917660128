import type { SideRole } from "../../../crds/report.ts";
import { formatDuration } from "../../../lib/duration.ts";
import type { Stage } from "../../project/services.ts";
import type { RunEnvironment } from "../context.ts";
import type { Down } from "./startup-trial.ts";

/** Shows what each side is doing while they first come up. Later restarts are no news. */
export class StageProgress {
  readonly #progress: RunEnvironment["progress"];
  readonly #seen = { head: new Set<Stage>(), base: new Set<Stage>() };
  readonly #roles: SideRole[];
  readonly #startedAt = Date.now();

  constructor(progress: RunEnvironment["progress"], roles: SideRole[]) {
    this.#progress = progress;
    this.#roles = roles;
    progress({ state: "doing", message: `Preparing ${roles.join(" and ")}` });
  }

  enter(role: SideRole, stage: Stage): void {
    if (this.#seen[role].has(stage)) return;
    this.#seen[role].add(stage);
    const message = this.#roles.map((side) => `${side}: ${[...this.#seen[side]].at(-1) ?? "waiting"}`).join(", ");
    this.#progress({ state: "doing", message });
  }

  finish(down: Down): void {
    const failed = this.#roles.filter((role) => down[role]);
    for (const role of failed) this.#progress({ state: "failed", message: `${role} does not ${down[role]?.stage}` });
    if (failed.length > 0) return;
    this.#progress({
      state: "done",
      message: `${this.#roles.length > 1 ? "head and base are" : "head is"} up (${formatDuration(Date.now() - this.#startedAt)})`,
    });
  }
}
