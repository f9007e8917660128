import type { Note, Report } from "../../crds/report.ts";
import { dismissalWords, guardsTitle, guardTally, guardWords, ruleWords } from "../memory-words.ts";
import {
  configAdvice,
  investigationTally,
  noteSources,
  noteTitles,
  problemsTitle,
  usageWords,
} from "../review-words.ts";
import { notesOn } from "../select.ts";
import { locationWords } from "../words.ts";

/** What agents, rules and memory add to the verdict's case, a line each. */
export function reviewDetails(report: Report): string[] {
  const { agents, guards, dismissedNotes = [] } = report;
  const { config, problems = [] } = agents ?? {};
  const notes = (["read", "production"] as const).flatMap((basis) =>
    notesOn(report, basis).flatMap((note) => noteLines(`${noteTitles[basis]} (${noteSources[basis]})`, note)),
  );
  return [
    ...(config ? [`${configAdvice} Commit it as trialrun.yaml:`, config.yaml] : []),
    ...problems.map((problem) => `${problemsTitle}: ${problem}`),
    ...(agents ? [`A model's suspicions: ${investigationTally(agents)}. ${agents.model}: ${usageWords(agents)}.`] : []),
    ...notes,
    ...dismissedNotes.flatMap((note) => [...noteLines("Dismissed note", note), `  ${dismissalWords(note.dismissed)}`]),
    ...(guards
      ? [`${guardsTitle}: ${guardTally(guards)}`, ...guards.entries.map((one) => `  ${guardWords(one)}`)]
      : []),
  ];
}

const noteLines = (title: string, { id, text, location, rule }: Note) => [
  `${title}: ${location ? `${locationWords(location)}: ` : ""}${text}${id ? ` [${id}]` : ""}`,
  ...(rule ? [`  ${ruleWords(rule)}`] : []),
];
