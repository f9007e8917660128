import { conditionReasons, type Explanation, eventReasons, runReasons, watchReasons } from "../../crds/reasons.ts";
import { exitCodes, type Reason, reasons } from "../../crds/verdict.ts";
import { verdictSchema } from "../../crds/verdict-schemas.ts";
import { code, table } from "./markdown.ts";

const reasonTable = (entries: [string, Explanation][]) =>
  table(
    ["Reason", "Meaning", "What to do"],
    entries.map(([reason, { meaning, cure }]) => [code(reason), meaning, cure]),
  );

export const reasonsPage = (): string[] => [
  "# Reasons",
  `Every run ends with a verdict and a reason: in \`report.json\`, and on a cluster in \`status.verdict\` and \`status.reason\`. Its
summary, or \`status.message\`, has the details. An \`Error\` is never the change's fault.`,
  ...verdictSchema.options.flatMap((verdict) => [
    `## ${verdict}`,
    `The exit code is ${exitCodes[verdict]}.`,
    reasonTable(Object.entries(runReasons).filter(([reason]) => reasons[reason as Reason] === verdict)),
  ]),
  "## Conditions of a PullRequestRun",
  "`Ready`, `Reconciling`, `Stalled` and `Finished` give the run's phase as their reason, and at the end one of those above. The others are:",
  reasonTable(Object.entries(conditionReasons)),
  "## Events of a PullRequestRun",
  "The verdict is an event too, with its reason.",
  reasonTable(Object.entries(eventReasons)),
  "## Conditions of a WatchedRepository",
  "These are the reasons of `Ready`. All but the first three also set `Stalled`.",
  reasonTable(Object.entries(watchReasons)),
];
