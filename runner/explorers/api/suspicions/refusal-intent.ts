import type { Change } from "../../change.ts";
import { type Answer, isAbsent } from "../answer.ts";
import { complaintsIn } from "../complaints.ts";
import { leavesOf } from "../json.ts";
import { isLogin } from "../manners.ts";
import type { Outcome } from "../outcome.ts";
import type { Prober } from "../prober.ts";
import { labelOf, wordsOf } from "../route.ts";
import { asWord } from "../words.ts";
import {
  addedLines,
  namesOf,
  newInput,
  newMessage,
  newSetting,
  newStatus,
  type Sign,
  toldInDocs,
  withdrawn,
  writes,
} from "./intent.ts";

export interface Standing {
  /** Head's docs give this very request. Otherwise we made it up, and a new rule may rightly refuse it. */
  isDocumented?: boolean;
  /** Head accepted the route once its complaints were met. */
  wasMended?: boolean;
}

const rule =
  /\b(?:min|max)\w*|\w+_(?:min|max)\w*|\blen(?:gth)?\b|required|\bstrict|forbid|regex|pattern|\.test\(|match\(|typeof|isinstance|\.includes\(|\bnot in\b|\benum|Literal|valid\w*|\bz\.\w+|Joi\.\w+|\bField\(|\b[gl][te]=|\bis[A-Z]\w+|unique|\blimit\b|allowed\w*|schema/;

/** A sign that the change means head to refuse what base accepts. */
export function intentToRefuse(prober: Prober, outcome: Outcome, head: Answer, standing: Standing): Sign {
  const { change } = prober.ground;
  const { route } = outcome.call;
  const stated = newMessage(change, head) ?? newStatus(change, head.status) ?? toldInDocs(change, namesOf(route));
  if (stated) return stated;
  if (head.calledOut) return "the route depends on a host outside";
  if (head.isDenied) return ofDenial(prober, outcome, head);
  if (isAbsent(head)) return ofAbsence(change, outcome);
  if (![400, 422].includes(head.status) && !standing.isDocumented)
    return writes(change, new RegExp(`${rule.source}|conflict|exists|if-match|content-type`));
  return ofValidation(change, outcome, head, standing);
}

function ofDenial(prober: Prober, { call }: Outcome, head: Answer): Sign {
  const { change } = prober.ground;
  if (isLogin(call.route))
    return (
      withdrawn(
        change,
        leavesOf(call.body).flatMap(({ key, value }) => [key, String(value)]),
      ) ?? writes(change, /verif\w+|confirm\w+|approv\w+|\botp|csrf/)
    );
  if (!prober.of(call.route).needsLogin) return `${labelOf(call.route)} may be meant to need a login now`;
  if (head.status === 403) return `${labelOf(call.route)} may be meant to need another right now`;
  const ways = Object.entries(prober.auth).flatMap(([name, value]) => [name, value.split(" ")[0] ?? ""]);
  return (
    withdrawn(change, ways) ??
    writes(change, /\bx-[\w-]+|bearer|basic\b|cookie|csrf|scope|\brole|admin|verified|audience/) ??
    newSetting(change) ??
    toldInDocs(change, ["token", "key", "login", ...ways])
  );
}

function ofAbsence(change: Change, { call: { route } }: Outcome): Sign {
  const words = wordsOf(route.path);
  const gone = change.files.find(({ status, isInert }) => status === "removed" && !isInert);
  if (route.code.head === undefined) {
    return (
      withdrawn(change, [...words, route.method]) ??
      (gone && `the change removes ${gone.path}`) ??
      "head's source does not declare the route"
    );
  }
  // A prefix may have moved in a way that the source does not show us.
  const moved = words.map((word) => `/${word}`).find((piece) => change.withdraws(piece));
  const unmounted = [
    /\.use\(/,
    /register(_blueprint)?\(/,
    /include(_router)?\(/,
    /\.(route|Mount)\(/,
    route.method,
  ].some((one) => change.withdraws(one));
  if (moved || unmounted) return moved ? `the change takes out "${moved}"` : "the change takes out a route";
  return writes(change, /prefix|basePath|\/v\d+\b|\/api\b|uuid|slug|owner|draft|published/) ?? newSetting(change);
}

function ofValidation(change: Change, { call }: Outcome, head: Answer, { isDocumented, wasMended }: Standing): Sign {
  const named = complaintsIn(head).flatMap(({ path }) => path);
  const sent = leavesOf([call.body, Object.fromEntries(call.query)]);
  const fresh = named.find(
    (name) => addedLines(change).some((line) => asWord(name).test(line)) && !sent.some(({ key }) => key === name),
  );
  const stated =
    (fresh && `head now asks for "${fresh}", which the change names`) ??
    newInput(call.route, named) ??
    toldInDocs(change, named) ??
    withdrawn(
      change,
      sent.flatMap(({ value }) => (typeof value === "string" && value.length > 1 && value.length < 40 ? [value] : [])),
    );
  if (stated) return stated;
  const limits = addedLines(change).filter((line) => /min|max|limit|length|\blen\(/i.test(line));
  const numbers = [head.text.slice(0, 2000), ...limits].flatMap((text) => text.match(/\d+/g) ?? []).slice(0, 50);
  const bound = numbers.find((one) => change.introduces(asWord(one)));
  if (bound) return `the change adds the bound ${bound}`;
  if (isDocumented) return writes(change, rule);
  if (wasMended) return "head accepts the request once it meets a new rule";
  return (
    writes(change, rule) ??
    withdrawn(change, [...sent.map(({ key }) => key).filter(Boolean), ...Object.keys(call.files ?? {})])
  );
}
