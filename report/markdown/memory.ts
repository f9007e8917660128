import type { Finding, GuardRun, Report } from "../../crds/report.ts";
import type { Origin } from "../../crds/rule.ts";
import {
  comebackWords,
  type Dismissal,
  guardResultWords,
  guardsTitle,
  guardTally,
  linkOf,
  stillBlocksWords,
} from "../memory-words.ts";
import { code, folded, prose, rows } from "./markup.ts";

/** The author's login is set as code, so that GitHub does not notify them of each comment that cites them. */
export function originLink(origin: Origin): string {
  const [label, link] = [prose(origin.label, 120), linkOf(origin)];
  return `${link ? `[${label}](${link})` : label}${origin.by ? `, by ${code(origin.by, 50)}` : ""}`;
}

export const dismissalText = ({ reason, origin }: Dismissal): string =>
  `Dismissed (${originLink(origin)}): ${prose(reason)}`;

export const memoryFacts = ({ remembered, dismissed, blocking }: Finding): (string | undefined)[] => [
  remembered && `**${comebackWords(originLink({ ...remembered, by: undefined }))}**`,
  dismissed && `${dismissalText(dismissed)}${blocking ? ` · ${stillBlocksWords}` : ""}`,
];

export function guardsFold({ guards }: Report): string | undefined {
  if (!guards?.entries.length) return guards && `**${guardsTitle}:** ${guardTally(guards)}`;
  const row = ({ title, origin, result, detail }: GuardRun) =>
    `- ${prose(title, 150)} (mended in ${originLink({ ...origin, by: undefined })}): **${guardResultWords[result]}**${detail ? `, since ${prose(detail, 150)}` : ""}`;
  const list = rows(guards.entries, { room: 3000, isVital: ({ result }) => result !== "held" }, row);
  return folded(`${guardsTitle}: ${guardTally(guards)}`, list);
}
