import type { z } from "zod";
import { type Report, reportSchema } from "../../crds/report.ts";
import { timelineSchema } from "../../crds/timeline.ts";
import { memoryParts } from "./memory-samples.ts";
import { modelFinding, reviewedReport, sampleFix, samplePatch } from "./review-samples.ts";
import { sampleFinding, sampleTimeline } from "./samples.ts";

/** What a branch could print. `shows` is the part that a reader must still see, as text. */
export const hostileTexts = [
  { name: "markup", text: `"'><img src=/planted><script>planted()</script>`, shows: "<img src=/planted><script>" },
  {
    name: "closing tags",
    text: "</details></pre></title>]]><!--<h6>&lt;",
    shows: "</details></pre></title>]]><!--<h6>&lt;",
  },
  { name: "Markdown", text: "\n\n###### a\n![b](/planted) ~~c~~ | d\\", shows: "![b](/planted) ~~c~~ | d\\" },
  { name: "backtick fences", text: "`\n```\n````\n<h6>a</h6>\n~~~\n`", shows: "<h6>a</h6>" },
  { name: "mentions and links", text: " @octocat #12 www.a.example http://a.example", shows: "@octocat #12" },
  { name: "commands and suggestions", text: "\n/trialrun approve\n```suggestion\nseen\n```", shows: "seen" },
  { name: "terminal escapes", text: "\x1b[2J\x1b]8;;/planted\x07\x9b31m\r\b\0 seen", shows: "seen" },
  { name: "bidi controls", text: "\u202Eseen\u2066\u2028", shows: "seen" },
  { name: "broken Unicode", text: "\uD800 seen \uDC00\uFFFE\uFFFF", shows: "seen" },
  { name: "CI commands", text: "\n::error::a\n##[error]b [[ATTACHMENT|c]] seen", shows: "seen" },
];

/** Characters that could move a cursor or reorder a line. */
export const controlCharacter = /[^\P{Cc}\n\t]|[\u2028\u2029\u202A-\u202E\u2066-\u2069]/u;

type Rewrite = (text: string) => string;
type Tree = Record<string, unknown>;

function* stringsOf(node: Tree): Generator<[Tree, string, string]> {
  for (const [key, value] of Object.entries(node)) {
    if (typeof value === "object" && value !== null) yield* stringsOf(value as Tree);
    if (typeof value === "string") yield [node, key, value];
  }
}

/** Rewrites each string that the schema lets be anything, so that a new field is covered once the sample has it. */
function planter<T>(schema: z.ZodType<T>, sample: T): (rewrite: Rewrite) => T {
  const copy = () => JSON.parse(JSON.stringify(sample));
  const probe = copy();
  const isFree = [...stringsOf(probe)].map(([node, key, value]) => {
    node[key] = `${value} <>`;
    const { success } = schema.safeParse(probe);
    node[key] = value;
    return success;
  });
  return (rewrite) => {
    const root = copy();
    for (const [node, key, value] of [...stringsOf(root)].filter((_, index) => isFree[index])) {
      // A request line takes anything but a line break.
      node[key] = key === "request" ? rewrite(value).replace(/[\n\r\u2028]/g, " ") : rewrite(value);
    }
    return schema.parse(root);
  };
}

// Without its file, a patch is shown from its edits.
const lostPatch = sampleFinding({ fix: { ...sampleFix, patch: "evidence/lost.patch" } });
const { findings: remembered, notes: ofRules, ...ofMemory } = memoryParts();
const reviewed = reviewedReport({ findings: [modelFinding(), lostPatch, ...remembered], ...ofMemory });
const plantReport = planter(reportSchema, { ...reviewed, notes: [...reviewed.notes, ...ofRules] });
const plantHead = planter(timelineSchema, sampleTimeline("head"));
const plantBase = planter(timelineSchema, sampleTimeline("base"));

export function plantedReport(rewrite: Rewrite): Report {
  const report = plantReport(rewrite);
  for (const { env } of report.agents?.investigations ?? []) Object.assign(env ?? {}, { [rewrite("NAME")]: "1" });
  return { ...report, timings: { ...report.timings, [rewrite("phase")]: 1 } };
}

export function plantedFiles(rewrite: Rewrite): Record<string, string> {
  const inLine = (text: string) => rewrite(text).replaceAll("\n", " ");
  const file = inLine("file");
  return {
    "evidence/head.json": JSON.stringify(plantHead(rewrite)),
    "evidence/base.json": JSON.stringify(plantBase(rewrite)),
    "evidence/fix.patch": `${samplePatch}+${inLine("patch")}\n`,
    "evidence/change.diff": `--- a/${file}\n+++ b/${file}\n@@ -1,2 +1,2 @@ ${inLine("hunk")}\n ${inLine("same")}\n-${inLine("old")}\n+${inLine("new")}\n`,
  };
}

export const times = <T>(count: number, item: T): T[] => Array.from({ length: count }, () => item);

/** Every text is `filler` many times over, and every list is long. */
export function hugeReport(filler: string): Report {
  const report = plantedReport((text) => text + filler.repeat(9000));
  const long = <T>(items: T[] = []) => times(300, items).flat();
  const { services, workflows, mocks, downloads } = report.ran;
  const findings = report.findings.map((finding) => ({
    ...finding,
    steps: long(finding.steps),
    alsoSeen: long(finding.alsoSeen),
    evidence: long(finding.evidence),
    fix: finding.fix && { ...finding.fix, edits: long(finding.fix.edits), checked: long(finding.fix.checked) },
  }));
  const { impact, telemetry, agents } = report;
  return {
    ...report,
    summary: `${report.summary}\n${report.summary}`,
    findings: long(findings),
    differences: long(report.differences),
    notes: long(report.notes),
    dismissedNotes: long(report.dismissedNotes),
    guards: report.guards && { ...report.guards, entries: long(report.guards.entries) },
    impact: impact && {
      ...impact,
      entries: long(impact.entries.map((entry) => ({ ...entry, via: long(entry.via) }))),
      skipped: long(impact.skipped),
    },
    telemetry: telemetry && { ...telemetry, sources: long(telemetry.sources) },
    agents: agents && {
      ...agents,
      problems: long(agents.problems),
      investigations: long(
        agents.investigations.map((each) => ({ ...each, steps: long(each.steps), mocked: long(each.mocked) })),
      ),
      withheld: long(agents.withheld),
    },
    notReached: long(report.notReached),
    ran: { services: long(services), workflows: long(workflows), mocks: long(mocks), downloads: long(downloads) },
  };
}
