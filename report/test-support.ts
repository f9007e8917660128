import type { z } from "zod";
import { type Evidence, emptyReport, type Finding, type Report, reportSchema, type SideRole } from "../crds/report.ts";
import type { Step } from "../crds/step.ts";
import { type Timeline, timelineSchema } from "../crds/timeline.ts";

const bothSides = (kind: Evidence["kind"], suffix: string): Evidence[] =>
  (["head", "base"] as const).map((side) => ({ kind, side, path: `evidence/${side}${suffix}` }));

const order: Step = { request: "POST /api/orders", json: { note: null } };
const steps: Step[] = [
  { visit: "/checkout" },
  { fill: "Address", value: "12 Elm Street" },
  { click: "Save address" },
  order,
];

export const sampleFinding = (overrides: Partial<Finding> = {}): Finding => ({
  id: "b68c7cd8d7",
  kind: "server-error",
  attribution: "introduced",
  blocking: true,
  title: "POST /api/orders answers 500",
  workflow: "a customer orders",
  steps,
  expected: "A status below 500",
  actual: "500 Internal Server Error",
  log: "TypeError: Cannot read properties of null (reading 'trim')\n    at createOrder (src/orders.ts:11:27)",
  caveat: "The time for replays ran out.",
  location: { file: "src/orders.ts", line: 11, method: "stack" },
  diagnosis: { cause: "unmocked-host", text: "api.tax.example has no mock.", snippet: "mocks:\n  api.tax.example: []" },
  alsoSeen: ["PUT /api/orders/:id"],
  shrunkFrom: 13,
  curl: `curl -X POST http://localhost:3000/api/orders --json '{"note":null}'`,
  playwrightTest: "evidence/finding.spec.ts",
  replays: { head: { failed: 5, total: 5 }, base: { failed: 0, total: 5 } },
  reproduction: "evidence/reproduction.yaml",
  evidence: [
    ...bothSides("screenshot", ".png"),
    ...bothSides("timeline", ".json"),
    ...bothSides("trace", ".zip"),
    ...bothSides("har", ".har"),
    ...bothSides("log", ".log"),
  ],
  ...overrides,
});

/** A failed run in which every optional field is filled. */
export const sampleReport = (overrides: Partial<Report> = {}): Report => ({
  ...emptyReport("BlockingFindings", "POST /api/orders answers 500."),
  score: 2,
  head: { sha: "86f94a36".repeat(5), label: "order-notes" },
  base: { sha: "737970c9".repeat(5), label: "main" },
  findings: [sampleFinding()],
  differences: [
    {
      kind: "page-text",
      workflow: "a visitor browses",
      step: { visit: "/" },
      title: "The start page's text changed",
      base: "Free delivery over $50",
      head: "Free delivery over $80",
      evidence: bothSides("screenshot", ".png"),
    },
  ],
  notes: [{ text: "The start command was detected from package.json." }],
  ran: {
    services: [{ name: "web", side: "head", commands: ["npm ci", "npm start"] }],
    workflows: [
      {
        name: "a customer orders",
        origin: "base",
        waived: false,
        steps: 13,
        head: "failed",
        base: "passed",
        evidence: [],
      },
      {
        name: "a visitor browses",
        origin: "head",
        waived: false,
        steps: 2,
        head: "passed",
        base: "not-run",
        evidence: [{ kind: "screenshot", side: "head", path: "evidence/browsing.png" }],
      },
    ],
    mocks: [{ host: "api.payments.example", calls: 4 }],
    downloads: [{ host: "packages.example", calls: 356 }],
  },
  notReached: [{ kind: "login-wall", subject: "/admin", detail: "No declared user may open it." }],
  reach: {
    method: "measured",
    summary: "1 of 3 changed lines ran; orders.ts 13-14 did not.",
    files: [{ path: "src/orders.ts", method: "measured", ran: [[11, 11]], missed: [[13, 14]] }],
    diff: "evidence/change.diff",
  },
  isolation: { method: "bubblewrap", isolated: true },
  timings: { startup: 15_836, total: 75_880 },
  ...overrides,
});

export function sampleTimeline(side: SideRole): Timeline {
  return {
    version: 1,
    steps: steps.map((step, index) => {
      const fails = side === "head" && step === order;
      const at = index * 200;
      const error = { at: at + 90, kind: "log", text: "TypeError: note is null", isError: true } as const;
      return {
        step,
        at,
        durationMs: 200,
        outcome: fails ? "failed" : "passed",
        before: "evidence/base.png",
        after: `evidence/${side}.png`,
        events: [
          { at: at + 20, kind: "network", text: "GET /api/cart 200", durationMs: 100, isError: false },
          ...(fails ? [error] : []),
        ],
        dropped: 0,
      };
    }),
  };
}

export const sampleDiff = `diff --git a/src/orders.ts b/src/orders.ts
--- a/src/orders.ts
+++ b/src/orders.ts
@@ -10,3 +10,6 @@ import { save } from "./store.ts";
 export function createOrder(body) {
-  const note = body.note ?? "";
+  const note = body.note.trim();
+  // Long notes go to support.
+  if (note.length > 500)
+    return escalate(note);
   return save({ note });
`;

export function sampleFiles(): Record<string, string> {
  return {
    "evidence/head.json": JSON.stringify(sampleTimeline("head")),
    "evidence/base.json": JSON.stringify(sampleTimeline("base")),
    "evidence/change.diff": sampleDiff,
  };
}

export const readerOf = (files: Record<string, string>) => async (path: string) =>
  files[path] === undefined ? undefined : Buffer.from(files[path]);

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
