import type { Effect, Step } from "../../crds/step.ts";
import type { Mail } from "../gateway/protocol.ts";
import type { StageFailure } from "../side/service.ts";
import type { SideActivity } from "../side/side.ts";
import type { Exit } from "../supervisor/protocol.ts";

export interface Reply {
  status: number;
  headers: Record<string, string>;
  text: string;
  truncated: boolean;
}

/** A request to the app, from a step or from its page. */
export interface Exchange {
  method: string;
  url: string;
  /** `dropped`: the connection ended with no reply. `unanswered`: none came before the deadline. */
  result: number | "dropped" | "unanswered";
  startedAt: number;
  durationMs: number;
  headers: Record<string, string>;
  body?: string;
  /** What a page wanted it for: `document`, `script`, `stylesheet`, `image`, `font`, `fetch`, `xhr` and so on. */
  resourceType?: string;
  /** Of a page's replies only short JSON has its text here: the Playwright trace holds the rest. */
  reply?: Pick<Reply, "headers"> & Partial<Reply>;
}

export interface PageError {
  time: number;
  message: string;
  stack: string;
  /** What the page had asked of other hosts, and not got, when it threw. */
  lacking?: Lack[];
}

export interface Lack {
  url: string;
  /** A script, or data that a script asked for. */
  kind: "script" | "data";
  time: number;
}

export interface ConsoleLine {
  time: number;
  level: string;
  text: string;
  lacking?: Lack[];
}

/** What the browser did during a step. Its requests are the step's exchanges. */
export interface Effects {
  /** The names of the files. */
  downloads: string[];
  /** The messages of alerts, confirmations and prompts. */
  dialogs: string[];
  openedWindow: boolean;
  /** The `accept` of a file chooser that was opened. */
  chooser?: string;
  /** Why the browser's own validation held a form back. */
  invalid?: string;
}

export interface PageState {
  url: string;
  text: string;
  /** What its visible fields hold, but for passwords. */
  values?: string;
  /** The names of all files that the browser has downloaded so far. */
  downloads?: string[];
  /** What has happened since the last action began. */
  traces?: Effect[];
  /** The addresses of images that stand on the page and did not load. */
  brokenImages?: string[];
}

/** What a driver saw while it did its part of a step. */
export interface Performed {
  /** Why the step could not be carried out. */
  blocked?: string;
  /** The page or the command outlasted the deadline. */
  stuck?: "page" | "command";
  exchanges?: Exchange[];
  /** One for a request; for a parallel step, one for each of its requests in order. Absent where none came. */
  replies?: (Reply | undefined)[];
  command?: { exit?: Exit; stdout: string; stderr: string };
  /** The message that a mail step opened, with the link that it means, or else the last of those that it did not want. */
  mail?: { message?: Mail; link?: string; others?: Pick<Mail, "to" | "subject">[] };
  /** Why the commit did not come up on the data that base made. */
  notUpgraded?: StageFailure;
  page?: PageState;
  effects?: Effects;
  pageErrors?: PageError[];
  console?: ConsoleLine[];
}

/** Facts only: checks decide what they mean. */
export interface Observation extends Performed, SideActivity {
  /** As written. */
  step: Step;
  /** With its variables filled in. */
  resolved: Step;
  /** Sent in `traceparent`, so that the app's spans name their step. */
  traceId: string;
  startedAt: number;
  durationMs: number;
  deadlineMs: number;
  /** The variables and the file that held decoys. */
  decoys: string[];
  /** Where a server's event loop was stuck when a request got no answer. */
  frozenStack?: string;
}

/** What a person would see after a browser step. */
export interface View {
  screenshot?: Buffer;
  /** Roles and names, as Playwright's ARIA snapshot. */
  structure: string;
  asksForPassword: boolean;
}

export interface Limits {
  deadlineMs: number;
  /** How long a page with nothing going on is given to show what a step waits for. */
  patienceMs: number;
}
