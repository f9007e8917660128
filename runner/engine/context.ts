import type { SideRole } from "../../crds/report.ts";
import type { Configs } from "../project/configs.ts";
import type { Sources } from "../project/source.ts";
import type { Sandbox } from "../sandbox/sandbox.ts";
import type { Side, Timeouts } from "../side/side.ts";

/** Where a run's files go: a folder, or the operator. */
export interface EvidenceSink {
  put(path: string, content: Buffer): Promise<void>;
}

export interface ProgressEvent {
  /** `doing` replaces the last such line; the others are results worth keeping on screen. */
  state: "doing" | "done" | "failed";
  message: string;
}

/** What a run needs from whoever starts it. */
export interface RunEnvironment {
  sandbox: Sandbox;
  evidence: EvidenceSink;
  /** A folder of the run's own. */
  scratch: string;
  progress(event: ProgressEvent): void;
}

/** A run whose sides exist. */
export interface RunContext extends RunEnvironment {
  sources: Sources;
  configs: Configs;
  timeouts: Timeouts;
  sides: Record<SideRole, Side>;
}

export const sideRoles = ["head", "base"] as const;

/** Waits for both even when one throws, so that nothing is still at work while the run is cleaned up. */
export async function onBothSides<T>(act: (role: SideRole) => Promise<T>): Promise<Record<SideRole, T>> {
  const [head, base] = [act("head"), act("base")];
  await Promise.allSettled([head, base]);
  return { head: await head, base: await base };
}
