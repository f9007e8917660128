import { shellWord } from "../../lib/shell.ts";
import { joinBlocks } from "../../lib/text.ts";
import { asData, asInlineData } from "../../report/agent/data.ts";
import { agentTextOf, type Target } from "../agent-output.ts";
import { nearPath } from "../near-path.ts";
import type { Case, Standing } from "./ledger.ts";
import type { Round } from "./result.ts";

const maxRemarksLength = 20_000;

const rules = [
  "Edit the files in this folder, and keep what the change set out to do. Ask nothing: nobody is there to answer.",
  "You may add tests and workflows. Do not delete, skip, rewrite or loosen those that are there, or their settings.",
  "Do not remove the failing route, control or command, undo more than is at fault, dismiss a finding or edit ignore rules.",
  "Do not commit, push, stash, reset or switch branch. Uncommitted files are the user's work.",
  "Exit when you are done: your edits are then checked, replayed, committed and run for you, or taken back if they break a rule.",
];

export interface Briefing {
  standing: Standing;
  target: Target;
  round: number;
  rounds: number;
  previous?: Round;
}

/** The command's standard input. Whatever is outside a data mark is our own. */
export async function briefOf({ standing, target, round, rounds, previous }: Briefing): Promise<string> {
  const { report, out, judge, lingering, remarks } = standing;
  const where = judge === "cluster" ? " on the cluster, for the pull request" : "";
  const parts = [
    [
      `Trialrun ran this change${where} and compared it with its base. Mend the cause of what it reports below. This is round ${round} of at most ${rounds}.`,
      ...rules.map((rule) => `- ${rule}`),
    ],
    [await agentTextOf(report, out, target)],
    remarks ? [`WHAT THE CLUSTER REPORTED\n${asData(remarks, maxRemarksLength)}`] : [],
    section("FOUND EARLIER, AND NOT SHOWN TO BE MENDED", lingering.map(lingeringLine)),
    section(
      "YOUR LAST ROUND WAS REFUSED AND TAKEN BACK",
      previous?.outcome === "refused" ? refusalLines(previous) : [],
    ),
  ];
  return `${joinBlocks(parts)}\n`;
}

const section = (title: string, lines: string[]) => (lines.length > 0 ? [title, ...lines] : []);

function lingeringLine({ finding, file, replay }: Case): string {
  const now = replay?.obstacle ?? replay?.failure?.actual;
  return [
    `- ${finding.id} ${asInlineData(finding.title)}`,
    ...(now ? [`now: ${asInlineData(now, 600)}`] : []),
    `replay: trialrun replay ${shellWord(nearPath(file))} --agent`,
  ].join(" ");
}

const refusalLines = ({ reasons, kept }: Round) => [
  ...reasons.map((reason) => `- ${asInlineData(reason, 600)}`),
  ...(kept ? [`What it changed: ${shellWord(nearPath(kept.patch))}`] : []),
];
