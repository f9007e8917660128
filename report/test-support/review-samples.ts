import type { AgentsAccount, Finding, Fix, Impact, Note, Report } from "../../crds/report.ts";
import type { Step } from "../../crds/step.ts";
import { sampleFinding, sampleReport } from "./samples.ts";

export const samplePatch = `--- a/src/cart.ts
+++ b/src/cart.ts
@@ -20,4 +20,4 @@
 export function saveAddress(session, address) {
-  session.checkout = { address };
+  session.checkout = { ...session.checkout, address };
   return session;
 }
`;

export const sampleFix: Fix = {
  summary: "Keep the rest of the checkout when the address is saved.",
  patch: "evidence/fix.patch",
  edits: [
    { file: "src/cart.ts", line: 21, endLine: 21, text: "  session.checkout = { ...session.checkout, address };\n" },
  ],
  checked: ["the reproduction", "2 declared workflows", "the project's tests"],
};

const cartSteps: Step[] = [
  { visit: "/" },
  { click: "Add to cart" },
  { fill: "Address", value: "12 Elm Street" },
  { click: "Save address" },
  { expect: { text: "1 item" } },
];

/** Introduced, and not blocking. */
export const modelFinding = (overrides: Partial<Finding> = {}): Finding => ({
  id: "4e1f09ac52",
  kind: "broken-expectation",
  attribution: "introduced",
  blocking: false,
  byModel: true,
  title: 'The page no longer shows "1 item"',
  steps: cartSteps,
  expected: 'the page shows "1 item"',
  actual: "Your cart is empty",
  caveat: "Only an expectation that a model wrote broke.",
  location: { file: "src/cart.ts", line: 21, method: "reach" },
  fix: sampleFix,
  replays: { head: { failed: 5, total: 5 }, base: { failed: 0, total: 5 } },
  reproduction: "evidence/cart.yaml",
  evidence: sampleFinding().evidence.filter(({ kind }) => kind === "screenshot"),
  ...overrides,
});

export const sampleAgents = (overrides: Partial<AgentsAccount> = {}): AgentsAccount => ({
  model: "large-model",
  usage: { calls: 31, inputTokens: 184_220, outputTokens: 6410, steps: 27 },
  problems: ["The budget of 200,000 tokens ran out with 1 suspicion left."],
  investigations: [
    {
      suspicion: "Saving an address replaces the whole checkout, so the cart may be lost.",
      location: { file: "src/cart.ts", line: 21 },
      outcome: "found",
      finding: "4e1f09ac52",
      steps: cartSteps,
      env: { SAVED_ADDRESSES: "on" },
      evidence: [],
    },
    {
      suspicion: "The gift panel may fail for a customer who has no saved cards.",
      location: { file: "src/gifts.tsx", line: 8 },
      outcome: "held",
      steps: [
        { visit: "/login" },
        { fill: "Email", value: "ada@example.com" },
        { click: "Sign in" },
        { visit: "/gifts" },
      ],
      env: { GIFT_CARDS: "1" },
      mocked: ["flags.example"],
      evidence: [{ kind: "screenshot", side: "head", path: "evidence/gifts.png" }],
    },
    {
      suspicion: "A refund may be sent twice when the provider is slow.",
      outcome: "open",
      detail: "The budget ran out before a step was performed.",
      steps: [],
      evidence: [],
    },
  ],
  withheld: [{ finding: "b68c7cd8d7", reason: 'With it, the workflow "a customer orders" fails.' }],
  config: { yaml: "services:\n  web:\n    start: node server.js --port $PORT\n", path: "evidence/trialrun.yaml" },
  ...overrides,
});

const impact: Impact = {
  entries: [
    { kind: "function", name: "saveAddress", file: "src/cart.ts", line: 20, via: [] },
    {
      kind: "route",
      name: "PUT /api/address",
      service: "api",
      file: "src/routes.ts",
      line: 44,
      via: ["updateCheckout", "saveAddress"],
      traffic: { requests: 12_480, failures: 31 },
    },
    {
      kind: "page",
      name: "/checkout",
      file: "web/checkout.tsx",
      line: 5,
      via: ["PUT /api/address", "updateCheckout", "saveAddress"],
    },
  ],
  omitted: 14,
  skipped: [{ path: "src/schema.gen.ts", reason: "generated" }],
};

const notes: Note[] = [
  {
    basis: "read",
    text: "The error from the tax service is swallowed, so the order is saved without tax.",
    location: { file: "src/orders.ts", line: 14 },
  },
  {
    basis: "production",
    text: "PUT /api/address already answers 500 to 31 of 12,480 requests.",
    location: { file: "src/routes.ts", line: 44 },
  },
];

/** The sample report, with every field that agents, the code graph and telemetry fill. */
export const reviewedReport = (overrides: Partial<Report> = {}): Report =>
  sampleReport({
    findings: [modelFinding(), sampleFinding()],
    notes: [...sampleReport().notes, ...notes],
    impact,
    telemetry: { sources: ["telemetry/traces.json", "telemetry/access.log"], requests: 48_112 },
    agents: sampleAgents(),
    ...overrides,
  });

/** It passes, although a model has found something. */
export const passedWithFinding = (overrides: Partial<Report> = {}): Report =>
  reviewedReport({
    verdict: "Passed",
    reason: "NothingBroke",
    summary: "Nothing that blocks broke in 2 workflows.",
    score: 4,
    findings: [modelFinding()],
    agents: sampleAgents({ config: undefined, withheld: [] }),
    ...overrides,
  });
