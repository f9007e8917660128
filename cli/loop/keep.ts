import { oneLine, paragraphs, plural, shorten } from "../../lib/text.ts";
import type { Attempt } from "./attempt.ts";
import { listed } from "./cheats/git-state.ts";
import type { Work } from "./git/commit.ts";
import type { Round } from "./result.ts";

export type Kept = Pick<Round, "outcome" | "commit" | "reasons"> & { isRejected?: boolean };

/** A fix on top of uncommitted work cannot be committed without that work, which is the user's to commit. */
export async function keep(attempt: Attempt, { paths, checkpoint }: Work, round: Round): Promise<Kept> {
  const shared = paths.filter((path) => checkpoint.dirty.has(path));
  if (shared.length > 0) {
    const reason = `It edits ${listed(shared)}, where there is uncommitted work, so it stays in the working tree with that.`;
    return { outcome: "uncommitted", reasons: [reason] };
  }
  if (paths.length === 0) return { outcome: "uncommitted", reasons: ["It edits only the file of --config."] };
  const result = await attempt.commit(commitMessage(round));
  if ("commit" in result) return { outcome: "committed", commit: result.commit, reasons: [] };
  return {
    outcome: "uncommitted",
    reasons: [`git commit failed: ${shorten(result.complaint, 2000)}`],
    isRejected: true,
  };
}

/** A title is the app's text, so it must not close an issue, call anybody or skip CI. */
const inert = (title: string) =>
  oneLine(title)
    .replace(/[#@]|GH-|:\/\//gi, "$& ")
    .replace(/[[\]]/g, "");

/** It claims only what a replay has shown. */
function commitMessage({ number, replays }: Round): string {
  const [first, ...others] = replays.filter(({ result }) => result === "passed");
  const mended =
    others.length > 0 ? `Fix ${plural(others.length + 1, "finding")}` : first && `Fix: ${inert(first.title)}`;
  const lines = replays.map(({ id, title, result }) => `- ${id} (replay ${result}): ${inert(title)}`);
  const subject = shorten(mended ?? "Attempt to fix what Trialrun found", 72);
  return paragraphs([subject, `Round ${number} of trialrun loop.`, lines.join("\n")]);
}
