import {
  bindingOf,
  type Call,
  type Definition,
  type Expression,
  optionOf,
  receiverOf,
  spelling,
  text,
  unknown,
  verbOf,
} from "../facts.ts";
import type { Evaluator } from "../resolve/evaluator.ts";
import { Texts } from "../resolve/texts.ts";
import type { Frame } from "../resolve/values.ts";
import { clientPartsOf, type RequestParts } from "./clients.ts";
import { methodsIn } from "./routers.ts";
import { httpMethod } from "./surface.ts";

export interface Request {
  /** The call that settles the address, which may be a wrapper's. */
  site: Call;
  /** Absent when the source does not show it. */
  method?: string;
  /** With holes. */
  address: string;
}

const byOptions = /^(\$?fetch|axios|got|ky|ofetch|useFetch|useSWR|ajax|form|EventSource|WebSocket|sendBeacon)$/;
const byMethodFirst = /^(request|open)$/;
const byPrefix = /^(get|post|put|patch|delete)(Form|JSON)$/i;
const maxWrappers = 3;
const maxSites = 500;

/** Where a call has its address and its method, if it looks like a request at all. */
function partsOf(call: Call): RequestParts | undefined {
  const verb = verbOf(call);
  const implied = httpMethod.test(verb) ? verb : byPrefix.exec(verb)?.[1];
  if (!implied && !byMethodFirst.test(verb) && !byOptions.test(verb)) return undefined;
  const given = call.arguments;
  // A later argument may be a body, whose `url` is only data.
  const options = { ...call, arguments: given.slice(0, 1).map(withOptionsInPlace) };
  const [first] = options.arguments;
  const address =
    optionOf(options, "url", ...(verb === "form" ? ["action"] : [])) ?? addressInOptions(options) ?? given[0];
  if (implied) return { address, method: implied };
  const mayBeMethod = first?.kind === "text" ? methodsIn(first).length > 0 : first?.kind !== "object";
  if (byMethodFirst.test(verb) && mayBeMethod && given[1] && !["object", "function"].includes(given[1].kind))
    return { address: given[1], method: given[0] };
  if (!byOptions.test(verb) && verb !== "request") return undefined;
  if (first?.kind === "call" && verbOf(first) === "Request" && given.length === 1)
    return { address, method: optionOf(first, "method") ?? (first.arguments.length === 1 ? "GET" : undefined) };
  const isPlain =
    given.slice(1).every((one) => one.kind === "object" && !one.members?.has("...")) && verb !== "sendBeacon";
  return { address, method: optionOf(options, "method") ?? optionOf(call, "method") ?? (isPlain ? "GET" : undefined) };
}

/** Options, or a `Request`, are often put in a variable first. */
function withOptionsInPlace(argument: Expression): Expression {
  const bound = argument.kind === "name" ? bindingOf(argument) : undefined;
  const value = bound?.kind === "variable" ? bound.value : bound;
  return value?.kind === "object" || (value?.kind === "call" && verbOf(value) === "Request") ? value : argument;
}

/** `node:http` and undici take it in pieces. */
function addressInOptions(call: Call): Expression | undefined {
  const [path, host, port] = [optionOf(call, "path"), optionOf(call, "hostname", "host"), optionOf(call, "port")];
  const origin = host ? text("//", host, ...(port ? [":", port] : [])) : optionOf(call, "origin");
  return path && origin && text(origin, path);
}

/** The requests that a call may make. Where `isSettled` says no, each caller of the wrapper around it is asked. */
export function requestsOf(call: Call, evaluator: Evaluator, isSettled: (request: Request) => boolean): Request[] {
  const parts = call.within.unit.language === "javascript" ? partsOf(call) : clientPartsOf(call, evaluator);
  if (
    !parts?.address ||
    /^(params|headers|cache|map|searchParams)$/i.test(spelling(receiverOf(call)).replace(/.*\./, ""))
  )
    return [];
  const { address, method } = parts;
  const base =
    parts.base ??
    evaluator
      .values(receiverOf(call) ?? unknown)
      .flatMap((value) =>
        value.kind === "external" && value.origin ? (optionOf(value.origin, "baseURL", "prefixUrl") ?? []) : [],
      )[0];
  let sitesLeft = maxSites;

  function through(callers: { of: Definition; call: Call }[]): Request[] {
    const frame = callers.reduceRight((caller: Frame | undefined, one) => ({ ...one, caller, depth: 1 }), undefined);
    const texts = new Texts(evaluator);
    const verb = typeof method === "object" ? (methodsIn(method)[0] ?? texts.whole(method, frame)) : method;
    const addresses = texts.of(base ? text(base, "/", address) : address, frame);
    const site = callers.at(-1)?.call ?? call;
    const requests = addresses.map((one) => ({ site, address: one, method: verb?.toUpperCase() }));
    if (texts.open.size === 0 || callers.length === maxWrappers || requests.some(isSettled)) return requests;
    return [...texts.open].flatMap((of) =>
      evaluator.sites.get(of).flatMap((caller) => (sitesLeft-- > 0 ? through([...callers, { of, call: caller }]) : [])),
    );
  }
  return through([]);
}
