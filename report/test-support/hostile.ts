import type { z } from "zod";
import { type Report, reportSchema } from "../../crds/report.ts";
import { timelineSchema } from "../../crds/timeline.ts";
import { sampleReport, sampleTimeline } from "./samples.ts";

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
  { name: "terminal escapes", text: "\x1b[2J\x1b]8;;/planted\x07\x9b31m\r\b\0 seen", shows: "seen" },
  { name: "bidi controls", text: "\u202Eseen\u2066\u2028", shows: "seen" },
  { name: "broken Unicode", text: "\uD800 seen \uDC00\uFFFE\uFFFF", shows: "seen" },
  { name: "CI commands", text: "\n::error::a\n##[error]b [[ATTACHMENT|c]] seen", shows: "seen" },
];

/** Characters that could move a cursor or reorder a line. */
export const controlCharacter = /[^\P{Cc}\n\t]|[\u2028\u2029\u202A-\u202E\u2066-\u2069]/u;

/** Rewrites each string that the schema lets be anything, so that a new field is covered once the sample has it. */
function plant<T>(schema: z.ZodType<T>, sample: T, rewrite: (text: string) => string): T {
  const root = JSON.parse(JSON.stringify(sample));
  const visit = (node: Record<string, unknown>) => {
    for (const [key, value] of Object.entries(node)) {
      if (typeof value === "object" && value !== null) visit(value as Record<string, unknown>);
      if (typeof value !== "string") continue;
      node[key] = `${value} <>`;
      node[key] = schema.safeParse(root).success ? rewrite(value) : value;
      // A request line takes anything but a line break.
      if (key === "request") node[key] = String(node[key]).replace(/[\n\r\u2028]/g, " ");
    }
  };
  visit(root);
  return schema.parse(root);
}

export function plantedReport(rewrite: (text: string) => string): Report {
  const report = plant(reportSchema, sampleReport(), rewrite);
  return { ...report, timings: { ...report.timings, [rewrite("phase")]: 1 } };
}

export function plantedFiles(rewrite: (text: string) => string): Record<string, string> {
  const inLine = (text: string) => rewrite(text).replaceAll("\n", " ");
  const file = inLine("file");
  return {
    "evidence/head.json": JSON.stringify(plant(timelineSchema, sampleTimeline("head"), rewrite)),
    "evidence/base.json": JSON.stringify(plant(timelineSchema, sampleTimeline("base"), rewrite)),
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
  }));
  return {
    ...report,
    summary: `${report.summary}\n${report.summary}`,
    findings: long(findings),
    differences: long(report.differences),
    notes: long(report.notes),
    notReached: long(report.notReached),
    ran: { services: long(services), workflows: long(workflows), mocks: long(mocks), downloads: long(downloads) },
  };
}
