import type { Note, Report } from "../../crds/report.ts";
import { joinBlocks } from "../../lib/text.ts";
import { fit } from "../fit.ts";
import type { Patches } from "../patches.ts";
import { sortedDifferences, triedAnything, weightiestFirst } from "../select.ts";
import { isolationWords, locationWords, outcomeWords, shortSha, verdictRider } from "../words.ts";
import { adviceFor } from "./advice.ts";
import { asInlineData, dataField, dataNotice } from "./data.ts";
import { type AgentCommands, dismissalWords, findingLines, originWords } from "./finding.ts";

export interface AgentTextOptions {
  commands: AgentCommands;
  patches?: Patches;
  /** Where report.json is, if it was written. */
  reportPath?: string;
  /** Our own words on which code the replay commands try. */
  aboutReplays?: string;
}

/** In characters. Together they keep the text under 50,000, whatever the report holds. */
const room = { findings: 24_000, notes: 5000, list: 2000 };

/** A report as compact plain text. Whatever is outside a data mark is our own. */
export function renderAgentText(report: Report, options: AgentTextOptions): string {
  const { commands, patches, reportPath, aboutReplays } = options;
  const findings = fit(weightiestFirst(report.findings), { room: room.findings }, (finding) =>
    findingLines(finding, { report, commands, patches }).join("\n"),
  );
  const unfinished = report.ran.workflows.filter(({ head, waived }) => waived || head !== "passed");
  const { prominent, ordinary } = sortedDifferences(report);
  return joinBlocks([
    [...opening(report), ...dataField("reach", triedAnything(report) ? report.reach.summary : "", 400)],
    ...findings.shown.map((text) => [text]),
    moreLine(findings.omitted, "findings"),
    list("NOTES (no run has confirmed them, and none blocks)", report.notes.filter(isRead), noteLine, room.notes),
    list("DISMISSED NOTES (leave these)", report.dismissedNotes ?? [], ({ dismissed, ...note }) =>
      [noteLine(note), `dismissed: ${asInlineData(dismissalWords(dismissed))}`].join(" "),
    ),
    list("WORKFLOWS THAT DID NOT PASS OR WERE WAIVED", unfinished, ({ name, head, waived }) =>
      [asInlineData(name), outcomeWords[head], ...(waived ? ["(expectations waived)"] : [])].join(" "),
    ),
    list("DIFFERENCES FROM BASE (check that they are meant)", [...prominent, ...ordinary], ({ title, workflow }) =>
      asInlineData(`${title} (${workflow})`),
    ),
    list("NOT REACHED", report.notReached, ({ subject, detail }) => asInlineData(`${subject}: ${detail}`)),
    list("ABOUT THE RUN", aboutTheRun(report), (text) => asInlineData(text)),
    dataField("suggested trialrun.yaml", report.agents?.config?.yaml),
    [
      ...(aboutReplays && report.findings.length > 0 ? [`replays: ${aboutReplays}`] : []),
      ...(reportPath ? [`report: ${reportPath}`] : []),
      `next: ${adviceFor(report)}`,
    ],
  ]);
}

/** For what ended before it had anything to show. */
export const renderAgentError = (report: Report): string =>
  [...opening(report), `next: ${adviceFor(report)}`].join("\n");

function opening(report: Report): string[] {
  const { verdict, reason, score } = report;
  const commits = (["head", "base"] as const).flatMap((role) => {
    const { sha, label } = report[role];
    return sha ? [`${role}: ${shortSha(sha)}${label ? ` ${asInlineData(label, 100)}` : ""}`] : [];
  });
  return [
    `VERDICT: ${verdict}${verdictRider(report)} (${reason})${verdict === "Error" ? "" : `, score ${score}/5`}`,
    dataNotice,
    ...dataField("summary", report.summary, 3000),
    ...commits,
    ...(report.isolation?.isolated === false ? [`warning: ${isolationWords(report)}`] : []),
  ];
}

const isRead = ({ basis }: Note) => basis === "read";

const aboutTheRun = ({ notes, agents }: Report): string[] => [
  ...(agents?.problems ?? []),
  ...notes.filter((note) => !isRead(note)).map(({ text }) => text),
];

function noteLine({ id, text, location, rule }: Note): string {
  return [
    id && (/^\w{1,20}$/.test(id) ? id : asInlineData(id, 40)),
    asInlineData(location ? `${locationWords(location)}: ${text}` : text, 500),
    rule && `rule: ${asInlineData(`${rule.id} ${rule.text}`)} from: ${asInlineData(originWords(rule.origin))}`,
  ]
    .filter(Boolean)
    .join(" ");
}

const moreLine = (count: number, what = "") => (count > 0 ? [`${count} more ${what}${what && " "}in the report`] : []);

function list<Item>(title: string, items: Item[], render: (item: Item) => string, space = room.list): string[] {
  const { shown, omitted } = fit(items, { room: space }, (item) => `- ${render(item)}`);
  return items.length > 0 ? [title, ...shown, ...moreLine(omitted)] : [];
}
