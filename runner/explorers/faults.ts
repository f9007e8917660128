import { isMap } from "../../crds/lenient-read.ts";
import { type Mock, type MockReply, repliesOf } from "../../crds/mock.ts";
import { hostMatches } from "../../lib/addresses.ts";
import type { PlannedWorkflow } from "./workflow.ts";

/** Steps in which both sides' servers call an outside host. */
export interface Errand {
  workflow: PlannedWorkflow;
  host: string;
}

const error = { error: "The service failed on purpose" };

const outages: [string, MockReply][] = [
  ["answers 500", { status: 500, json: error }],
  ["answers 429", { status: 429, headers: { "retry-after": "1" }, json: error }],
];

/** The errand again, once for each way in which the host can let the app down. The slow one comes last. */
export function faultsOf({ workflow, host }: Errand): PlannedWorkflow[] {
  const url = new URL(`https://${host}`);
  const rules = Object.entries(workflow.mocks).flatMap(([pattern, list]) => (hostMatches(pattern, url) ? list : []));
  const faults: [string, Mock[]][] = [
    ...outages.map(([what, reply]): [string, Mock[]] => [what, [{ reply }]]),
    // Without a mock there is no telling which fields a real reply has.
    ...(rules.flatMap(repliesOf).some((reply) => "json" in reply)
      ? [["answers with null fields", rules.map(hollowed)] satisfies [string, Mock[]]]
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

function hollowed(rule: Mock): Mock {
  const hollow = (reply: MockReply) => ("json" in reply ? { ...reply, json: nulled(reply.json) } : reply);
  const { reply, replies } = rule;
  return { ...rule, ...(reply && { reply: hollow(reply) }), ...(replies && { replies: replies.map(hollow) }) };
}

function nulled(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(nulled);
  return isMap(value) ? Object.fromEntries(Object.entries(value).map(([key, item]) => [key, nulled(item)])) : null;
}
