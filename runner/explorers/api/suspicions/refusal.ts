import { isMap } from "../../../../crds/lenient-read.ts";
import { saysNo } from "../answer.ts";
import type { Outcome } from "../outcome.ts";
import type { Prober } from "../prober.ts";
import { isRemoved, labelOf } from "../route.ts";
import { intentToRefuse, type Standing } from "./refusal-intent.ts";

/** A valid request that base accepts and head refuses, or answers with JSON that does not parse. */
export function suspectRefusal(prober: Prober, outcome: Outcome, standing: Standing = {}): void {
  const { head, base, call, steps } = outcome;
  const { route } = call;
  if (!head || !base?.isAccepted || outcome.hasFailed || isRemoved(route)) return;
  const label = `${call.method ?? route.method} ${route.path}`;
  suspectBrokenJson(prober, outcome);
  if (head.isLooping) prober.suspect(`${label} redirects in a loop`, steps, { status: base.status });
  if (head.isAccepted || head.isLooping || saysNo(base)) return;
  // A catch-all page answers for any address, so it is no sign that base had the route.
  if (head.status >= 500 || head.status === 429 || (base.isPage && route.code.base === undefined)) return;
  const intent = intentToRefuse(prober, outcome, head, standing);
  const what = standing.isDocumented ? "the request that the docs give" : "a request that worked before";
  prober.suspect(`${label} refuses ${what}`, steps, { status: base.status }, intent);
}

export function suspectBrokenJson(prober: Prober, { head, base, call, steps }: Outcome): void {
  const claimsJson = head?.isAccepted && /^application\/json\b(?!-)/.test(head.headers["content-type"] ?? "");
  const isBroken = claimsJson && head.json === undefined && head.text !== "" && !head.truncated;
  if (!isBroken || !base?.isAccepted || typeof base.json !== "object" || !base.json) return;
  const json = Array.isArray(base.json) ? base.json.slice(0, 1).map((item) => (isMap(item) ? {} : item)) : {};
  prober.suspect(`${labelOf(call.route)} no longer answers with valid JSON`, steps, { json });
}
