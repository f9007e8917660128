// The phrases for what agents, the code graph and telemetry add to a report. Each format escapes them in its own way.

import type { AgentsAccount, Fix, Impact, Impacted, Investigation, Report } from "../crds/report.ts";
import { shellWord } from "../lib/shell.ts";
import { counted, grouped, plural } from "../lib/text.ts";
import { countsOf } from "./words.ts";

export const byModelWords = "A model chose the steps";

export const fixStanding = "This was a run of Trialrun's patch, not of the author's code. The verdict stands.";

export const applyCommand = (path: string): string => `git apply ${shellWord(path)}`;

export const checkedWords = ({ checked }: Fix): string => checked.join(", ");

export const configAdvice =
  "Detection could not start the app, and it started with this config. A model wrote it, so read it first.";

export const noteTitles = { read: "Read, not run", production: "In production" } as const;
export const noteSources = {
  read: "a rule's or a model's words, which nothing has confirmed",
  production: "about shipped code, not this change",
} as const;

export const problemsTitle = "The model's part is incomplete";

export const investigationOutcomeWords: Record<Investigation["outcome"], string> = {
  found: "Found a failure",
  held: "Tried, and it held",
  open: "Left open",
};

/** The variables that an agent set, as a shell would have them. */
export const settingsOf = ({ env = {} }: Investigation): string[] =>
  Object.entries(env).map(([name, value]) => `${name}=${value}`);

/** Such as "1 found, 2 held". */
export function investigationTally({ investigations }: AgentsAccount): string {
  const outcomes = investigations.map(({ outcome }) => outcome);
  const counts = countsOf(["found", "held", "open"], outcomes).map(([name, count]) => `${count} ${name}`);
  return counts.join(", ") || "none";
}

export const usageWords = ({ usage }: AgentsAccount): string =>
  `${counted(usage.calls, "call")}, ${counted(usage.inputTokens, "token")} read and ${grouped(usage.outputTokens)} written, ${counted(usage.steps, "step")}`;

/** Such as "2 routes, 1 page, 12 more". */
export function impactTally({ entries, omitted }: Impact): string {
  const kinds = entries.map(({ kind }) => kind);
  const counts = countsOf(["route", "page", "command", "function"], kinds).map(([name, count]) => plural(count, name));
  return [...counts, ...(omitted > 0 ? [`${omitted} more`] : [])].join(", ") || "nothing found";
}

export const viaWords = ({ via }: Impacted): string => via.join(" → ");

export const trafficWords = ({ traffic }: Impacted): string | undefined =>
  traffic &&
  `${counted(traffic.requests, "request")} in production${traffic.failures > 0 ? `, ${grouped(traffic.failures)} failed` : ""}`;

/** To be followed by the sources. */
export const telemetryWords = ({ requests }: NonNullable<Report["telemetry"]>): string =>
  `Production traffic of shipped code: ${counted(requests, "request")} from`;
