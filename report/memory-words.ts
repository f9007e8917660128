// The phrases for what rules and memory add to a report. Each format escapes them in its own way.

import type { Finding, GuardRun, Note, Report } from "../crds/report.ts";
import type { Origin } from "../crds/rule.ts";
import { countsOf } from "./words.ts";

export type Dismissal = NonNullable<Finding["dismissed"]>;

const maxLinkLength = 500;

/** Such as "a review comment on #42, by ada". */
const originWords = ({ label, by }: Origin): string => (by ? `${label}, by ${by}` : label);

/** Only an address on the web, with no credentials, and with no character that could end a link. */
export function linkOf({ url = "" }: Origin): string | undefined {
  const address = URL.parse(url);
  if (!address || !/^https?:$/.test(address.protocol) || address.username || address.password) return undefined;
  const link = address.href.replace(
    /[()'"`<>|\\\s]/g,
    (mark) => `%${mark.charCodeAt(0).toString(16).padStart(2, "0")}`,
  );
  return link.length <= maxLinkLength ? link : undefined;
}

/** For formats that have no links of their own. */
function originWithLink(origin: Origin): string {
  const link = linkOf(origin);
  return link ? `${originWords(origin)}, <${link}>` : originWords(origin);
}

/** `origin` is already in the format's own form. */
export const comebackWords = (origin: string): string => `Mended in ${origin}, and back`;

export const stillBlocksWords = "A failure of this kind blocks all the same.";

export const dismissedNotesTitle = "Dismissed notes";

/** The lines that say, in plain text, what memory knows of a finding. */
export const memoryLines = ({ remembered, dismissed, blocking }: Finding): string[] => [
  ...(remembered ? [[comebackWords(remembered.label), linkOf(remembered)].filter(Boolean).join(": ")] : []),
  ...(dismissed ? [dismissalWords(dismissed), ...(blocking ? [stillBlocksWords] : [])] : []),
];

export const dismissalWords = ({ reason, origin }: Dismissal): string =>
  `Dismissed (${originWithLink(origin)}): ${reason}`;

export const ruleWords = ({ id, text, origin }: NonNullable<Note["rule"]>): string =>
  `Rule ${id} (${originWithLink(origin)}): ${text}`;

export const guardResultWords: Record<GuardRun["result"], string> = {
  held: "still mended",
  back: "back",
  stale: "stale",
  "not-run": "not run",
};

export const guardsTitle = "Bugs that were mended before";

/** Such as "1 back, 2 still mended, 14 not related to the change". */
export function guardTally({ entries, unrelated }: NonNullable<Report["guards"]>): string {
  const results = entries.map(({ result }) => result);
  const counts = countsOf(["back", "held", "stale", "not-run"], results).map(
    ([name, count]) => `${count} ${guardResultWords[name]}`,
  );
  return [...counts, ...(unrelated > 0 ? [`${unrelated} not related to the change`] : [])].join(", ");
}

export const guardWords = ({ title, origin, result, detail }: GuardRun): string =>
  `${title} (mended in ${origin.label}): ${guardResultWords[result]}${detail ? `, since ${detail}` : ""}`;
