import { isMap } from "../../crds/lenient-read.ts";
import type { Mock } from "../../crds/mock.ts";
import { hostMatches } from "../../lib/download.ts";
import type { PlannedWorkflow } from "./workflow.ts";

/** Steps in which both sides' servers call an outside host. */
export interface Errand {
  workflow: PlannedWorkflow;
  host: string;
}

const error = { error: "The service failed on purpose" };

const outages: [string, Mock["reply"]][] = [
  ["answers 500", { status: 500, json: error }],
  ["answers 429", { status: 429, headers: { "retry-after": "1" }, json: error }],
];

/** The errand again, once for each way in which the host can let the app down. The slow one comes last. */
export function faultsOf({ workflow, host }: Errand): PlannedWorkflow[] {
  const url = new URL(`https://${host}`);
  const rules = Object.entries(workflow.mocks).flatMap(([pattern, list]) => (hostMatches(pattern, url) ? list : []));
  const hollow = rules.map((rule) =>
    "json" in rule.reply ? { ...rule, reply: { ...rule.reply, json: nulled(rule.reply.json) } } : rule,
  );
  const faults: [string, Mock[]][] = [
    ...outages.map(([what, reply]): [string, Mock[]] => [what, [{ reply }]]),
    // Without a mock there is no telling which fields a real reply has.
    ...(rules.some(({ reply }) => "json" in reply)
      ? [["answers with null fields", hollow] satisfies [string, Mock[]]]
      : []),
    ["does not answer", [{ reply: { status: 504, delay: "1m" } }]],
  ];
  return faults.map(([what, mocks]) => ({
    ...workflow,
    name: `${workflow.name}, while ${host} ${what}`,
    origin: "explorer",
    mocks: { ...workflow.mocks, [host]: mocks },
    // Nobody expects an order to go through while payments are down.
    waived: true,
  }));
}

function nulled(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(nulled);
  return isMap(value) ? Object.fromEntries(Object.entries(value).map(([key, item]) => [key, nulled(item)])) : null;
}
