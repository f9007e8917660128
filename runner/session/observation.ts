import type { Step } from "../../crds/step.ts";
import type { Call } from "../gateway/protocol.ts";
import type { Outage } from "../side/service.ts";
import type { Exit } from "../supervisor/protocol.ts";

/** A request to the app, from a step or from its page. */
export interface Exchange {
  method: string;
  url: string;
  /** `dropped`: the connection ended with no reply. `unanswered`: none came before the deadline. */
  result: number | "dropped" | "unanswered";
}

export interface Reply {
  status: number;
  headers: Record<string, string>;
  text: string;
  truncated: boolean;
}

export interface PageError {
  message: string;
  stack: string;
}

/** What a driver saw while it did its part of a step. */
export interface Performed {
  /** Why the step could not be carried out. */
  blocked?: string;
  /** The page or the command outlasted the deadline. */
  stuck?: "page" | "command";
  exchanges?: Exchange[];
  reply?: Reply;
  command?: { exit?: Exit; stdout: string; stderr: string };
  page?: { url: string; text: string };
  pageErrors?: PageError[];
}

/** Facts only: checks decide what they mean. */
export interface Observation extends Performed {
  /** As written. */
  step: Step;
  /** With its variables filled in. */
  resolved: Step;
  deadlineMs: number;
  durationMs: number;
  outages: Outage[];
  /** What the servers printed. */
  log: string;
  calls: Call[];
}

export interface Limits {
  deadlineMs: number;
  /** How long a page with nothing going on is given to show what a step waits for. */
  patienceMs: number;
}
