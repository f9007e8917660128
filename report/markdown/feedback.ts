// What a pull request says about giving feedback, and about what was learned from it.

import type { Recall } from "../../crds/memory.ts";
import type { Origin, Rule } from "../../crds/rule.ts";
import { paragraphs } from "../../lib/text.ts";
import { code, prose, rows, series } from "./markup.ts";
import { originLink } from "./memory.ts";

export const howToDismiss = (id: string): string =>
  `<sub>With write permission, a 👎 or a reply such as "this is intended" dismisses this, also for later pull requests. So does the comment ${code(`/trialrun dismiss ${id} REASON`)}.</sub>`;

const scopeWords = ({ paths }: Rule) => (paths ? series(paths, 300, (path) => code(path, 100)) : "all files");

export const rememberedNotice = (rule: Rule): string =>
  `Remembered as rule ${code(rule.id)}, for ${scopeWords(rule)}. ${code(`/trialrun forget ${rule.id}`)} removes it.`;

/** The newest first. Logins and the set-up are only named, since a pull request may be public. */
export function memoryListing({ rules, dismissed, guards, logins, setup }: Recall): string {
  const row = (id: string, text: string, origin: Origin) => `- ${code(id, 60)} ${text} (${originLink(origin)})`;
  const section = (title: string, room: number, lines: string[]) =>
    lines.length > 0 && `**${title}**\n\n${rows(lines.toReversed(), { room }, String)}`;
  const sections = paragraphs([
    section(
      "Rules",
      30_000,
      rules.map((rule) => row(rule.id, `In ${scopeWords(rule)}: ${prose(rule.text, 600)}`, rule.origin)),
    ),
    section(
      "Dismissed",
      12_000,
      dismissed.map(({ id, text, reason, origin }) => row(id, `${prose(text, 150)}: ${prose(reason, 150)}`, origin)),
    ),
    section(
      "Guards, from merged fixes",
      12_000,
      guards.map(({ id, title, origin }) => row(id, prose(title, 150), origin)),
    ),
    section("Worked out by an agent", 3000, [
      ...logins.map(({ name, origin }) => row(`login:${name}`, "A login", origin)),
      ...(setup ? [row("setup", "How to start the app", setup.origin)] : []),
    ]),
  ]);
  return paragraphs([
    sections || "Nothing has been learned about this repository yet.",
    "`/trialrun remember TEXT` adds a rule, and `/trialrun forget ID` removes any of these. Rules in `trialrun.yaml` and in documents are read by each run, and are not listed here.",
  ]);
}
