import { type Evidence, emptyReport, type Finding, type Report, type SideRole } from "../../crds/report.ts";
import type { Step } from "../../crds/step.ts";
import type { Timeline } from "../../crds/timeline.ts";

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
