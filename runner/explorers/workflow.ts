import type { Mocks } from "../../crds/mock.ts";
import type { SideRole, WorkflowRun } from "../../crds/report.ts";
import type { Step } from "../../crds/step.ts";
import { distinct } from "../../lib/lists.ts";

/** Steps to try from fresh data, with all that they need. */
export interface PlannedWorkflow {
  name: string;
  origin: WorkflowRun["origin"];
  /** Login included. */
  steps: Step[];
  /** How many of the first steps are the login. */
  loginLength?: number;
  mocks: Mocks;
  /** Variables for every service, such as feature flags. */
  env?: Record<string, string>;
  /** Only hard failures count. */
  waived: boolean;
  /** What it means when an expectation breaks, where an explorer took the expectation from base. */
  title?: string;
  /** The steps use a control or a command that only head has. */
  baseMayBeBlocked?: boolean;
  /** A step has proved slow but not stuck, so deadlines are tripled. */
  isSlow?: boolean;
  /** A model chose the steps. */
  byModel?: boolean;
}

/** For each host, the rules of `first` are tried before those of `fallback`. */
export function layerMocks(first: Mocks = {}, fallback: Mocks = {}): Mocks {
  const hosts = new Set([...Object.keys(first), ...Object.keys(fallback)]);
  const rulesFor = (host: string) =>
    distinct([first, fallback].flatMap((mocks) => (Object.hasOwn(mocks, host) ? (mocks[host] ?? []) : [])));
  return Object.fromEntries([...hosts].map((host) => [host, rulesFor(host)]));
}

/** Base's rules come first, so that a change cannot answer for a host in its own favour. */
export const mocksOfBoth = ({ base, head }: Record<SideRole, { mocks?: Mocks }>): Mocks =>
  layerMocks(base.mocks, head.mocks);
