import { shellWord } from "../../lib/shell.ts";
import { joinBlocks, oneLine, plural } from "../../lib/text.ts";
import { headline } from "../../report/headline.ts";
import { shortSha } from "../../report/words.ts";
import { nearPath } from "../near-path.ts";
import type { FixerExit } from "./fixer.ts";
import type { Standing } from "./ledger.ts";
import type { LoopResult, Round } from "./result.ts";

const replayWords = { passed: "Gone", failed: "Still fails", blocked: "Blocked" };

const outcomeWords: Record<Round["outcome"], string> = {
  committed: "committed",
  uncommitted: "kept, and not committed",
  unchanged: "changed nothing",
  refused: "refused and taken back",
  repeated: "taken back, since its files were tried before",
  interrupted: "broken off and taken back",
};

export const standingLine = ({ judge, report }: Standing): string =>
  `${judge === "cluster" ? "The cluster gives it " : ""}${report.score}/5. ${headline(report)}`;

/** Nothing for a command that ended well. */
export function exitWords(exit: FixerExit | undefined): string | undefined {
  if (!exit || exit.exitCode === 0) return undefined;
  if (exit.timedOut) return "The command was stopped at --fix-timeout.";
  return exit.exitCode === undefined ? "The command was killed." : `The command exited with ${exit.exitCode}.`;
}

export function roundLines({
  number,
  outcome,
  commit,
  files,
  score,
  command,
  reasons,
  replays,
  kept,
}: Round): string[] {
  const facts = [
    outcomeWords[outcome] + (commit ? ` as ${shortSha(commit)}` : ""),
    files.length > 0 && plural(files.length, "file"),
    score !== undefined && `then ${score}/5`,
  ];
  const details = [
    exitWords(command),
    ...replays.map(({ result, title }) => `${replayWords[result]}: ${title}`),
    ...reasons,
    kept && `Its work is in ${shellWord(nearPath(kept.patch))}, and under ${kept.ref}`,
  ];
  return [
    `Round ${number}: ${facts.filter(Boolean).join(", ")}`,
    ...details.flatMap((line) => (line ? `  ${oneLine(line)}` : [])),
  ];
}

export function resultText({ outcome, summary, rounds, unresolved, savedWork, pushed }: LoopResult): string {
  const last = rounds.findLast(({ commit }) => commit)?.commit;
  const parts = [
    rounds.flatMap(roundLines),
    unresolved.length > 0 ? ["Unresolved:", ...unresolved.map(({ id, title }) => `  ${id} ${oneLine(title)}`)] : [],
    [
      ...savedWork.slice(0, 1).map((ref) => `Your uncommitted work, as it was at first, is also under ${ref}`),
      ...(pushed && last && pushed !== last
        ? [`The pull request is at ${shortSha(pushed)}. Later commits are not pushed.`]
        : []),
    ],
    [`${outcome === "Passed" || outcome === "Error" ? outcome : "Stopped"}: ${summary}`],
  ];
  return joinBlocks(parts);
}
