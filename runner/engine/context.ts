import type { ExplorerName } from "../../crds/config.ts";
import type { Recall } from "../../crds/memory.ts";
import type { SideRole } from "../../crds/report.ts";
import type { Redactor } from "../../lib/redact.ts";
import type { Recorder } from "../evidence/recorder.ts";
import type { Configs } from "../project/configs.ts";
import type { Sources } from "../project/source.ts";
import type { Reach } from "../reach/reach.ts";
import type { Sandbox } from "../sandbox/sandbox.ts";
import type { Side, Timeouts } from "../side/side.ts";

export const progressMarks = { doing: "·", done: "✓", failed: "✗" } as const;

export interface ProgressEvent {
  /** `doing` replaces the last such line; the others are results worth keeping on screen. */
  state: "doing" | "done" | "failed";
  message: string;
  /** It tells of a failure that replays have pinned on the change. */
  isFinding?: boolean;
}

/** What a run needs from whoever starts it. */
export interface RunEnvironment {
  sandbox: Sandbox;
  /** A folder of the run's own. */
  scratch: string;
  /** Where what the code graph read of each file is kept between runs. */
  graphCacheDir?: string;
  redactor: Redactor;
  /** Once it aborts, no further pass starts. */
  signal: AbortSignal;
  progress(event: ProgressEvent): void;
  /** What a side's commands print. */
  output?(side: string, text: string): void;
}

/** A run whose sides exist. */
export interface RunContext extends RunEnvironment {
  sources: Sources;
  configs: Configs;
  timeouts: Timeouts;
  sides: Record<SideRole, Side>;
  recorder: Recorder;
  reach: Reach;
  memory?: Recall;
}

export const explores = ({ configs, timeouts }: RunContext, name: ExplorerName): boolean =>
  timeouts.exploreMs > 0 && !configs.base.explore?.skip?.includes(name);

export const sideRoles = ["head", "base"] as const;

export const otherSide = (role: SideRole): SideRole => (role === "head" ? "base" : "head");

/** Waits for both even when one throws, so that nothing is still at work while the run is cleaned up. */
export async function onBothSides<T>(act: (role: SideRole) => Promise<T>): Promise<Record<SideRole, T>> {
  const [head, base] = [act("head"), act("base")];
  await Promise.allSettled([head, base]);
  return { head: await head, base: await base };
}

/** A function that says whether any of `ms` is left, counted from now. */
export function budgetOf(ms: number): () => boolean {
  const deadline = Date.now() + ms;
  return () => Date.now() < deadline;
}
