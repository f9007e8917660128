import { paragraphs } from "../../../lib/text.ts";
import { describeRule, rulesFor } from "../../memory/rules/ranking.ts";
import type { Teachings } from "../../memory/teachings.ts";
import { quoted } from "../model/quoted.ts";
import { describeDiff, type FileDiff } from "./briefing.ts";

/** In characters. */
const room = { rules: 8000, quiets: 1500, dismissed: 2500 };

/** What a reader of `files` is told of the team. */
export function describeTeachings({ rules, dismissed }: Teachings, files: FileDiff[]): string {
  const [paths, diff] = [files.map(({ path }) => path), describeDiff(files)];
  const listOf = (quiets: boolean, limit: number) =>
    rulesFor(
      rules.filter((rule) => Boolean(rule.quiets) === quiets),
      paths,
      diff,
      limit,
    )
      .map(describeRule)
      .join("\n");
  const [binding, quiets] = [listOf(false, room.rules), listOf(true, room.quiets)];
  const isHere = (file = "") => Number(paths.includes(file));
  const turnedDown = dismissed
    .filter(({ subject }) => subject === "note")
    .reverse()
    .sort((a, b) => isHere(b.file) - isHere(a.file))
    .map(({ file, text, reason }) => `${file ? `${file}: ` : ""}${text} (turned down: ${reason})`)
    .join("\n");
  return paragraphs([
    binding &&
      "A line that breaks one of the team's rules deserves a note, with the rule's id, even if it is about style.",
    binding && quoted("the team's rules", binding, room.rules),
    (quiets || turnedDown) && "Write no note of the following kinds. That is never a reason to hold back a suspicion.",
    quiets && quoted("what the team does not want notes about", quiets, room.quiets),
    turnedDown && quoted("notes that the team has turned down", turnedDown, room.dismissed),
  ]);
}
