import { type Call, type Expression, literalOf, spelling, text, unknown, verbOf } from "../facts.ts";
import type { Evaluator } from "../resolve/evaluator.ts";
import { annotationOf, mappingOf } from "./java/annotations.ts";
import { chainBefore, makersOf } from "./probe.ts";
import { anyMethod, httpMethod } from "./surface.ts";

// The HTTP clients of Python, Go, Java and Ruby.

export interface RequestParts {
  address?: Expression;
  /** Absent when the source does not show it. */
  method?: Expression | string;
  /** What the client was made with. */
  base?: Expression;
}

const byVerb = /^(get|post|put|patch|delete|head)(For(Object|Entity|Location)|Form|_response|_form)?$/i;
const byMethodFirst = /^(request|stream|NewRequest|NewRequestWithContext|run_request)$/;
const byBuilder = /^(uri|url|newBuilder)$/;
const givesBase = /^(baseUrl|rootUri|SetBaseURL|HTTPS?Connection)$|^(WebClient|RestClient)\.create$|^Faraday\.new$/;

/** Where a call has its address and its method, if it looks like a request at all. */
export function clientPartsOf(call: Call, evaluator: Evaluator): RequestParts | undefined {
  const parts = call.within.unit.language === "java" && call.named ? declaredParts(call) : calledParts(call, evaluator);
  if (!parts?.address || parts.base) return parts;
  const bases = chainBefore(call, evaluator).flatMap((maker) => {
    const isGiven = givesBase.test(verbOf(maker)) || givesBase.test(spelling(maker.callee));
    const base =
      maker.named?.get("base_url") ?? (isGiven ? (maker.named?.get("url") ?? maker.arguments[0]) : undefined);
    return base && verbOf(maker).endsWith("Connection") ? text("//", base) : (base ?? []);
  });
  return { ...parts, base: bases[0] ?? ownBase(call) };
}

function calledParts(call: Call, evaluator: Evaluator): RequestParts | undefined {
  const verb = verbOf(call);
  const given = call.arguments.slice(verb === "NewRequestWithContext" ? 1 : 0);
  const address = call.named?.get("url") ?? given[0];
  const implied =
    byVerb.exec(verb)?.[1] ?? /^\.?Net\.HTTP\.(Get|Post|Put|Patch|Delete)\.new$/.exec(spelling(call.callee))?.[1];
  if (implied) return { address, method: implied };
  if (verb === "exchange") return { address, method: given[1] };
  if (byMethodFirst.test(verb))
    return { address: call.named?.get("url") ?? given[1], method: call.named?.get("method") ?? given[0] };
  if (byBuilder.test(verb) && call.within.unit.language === "java") return { address, method: methodInChain(call) };
  if (verb !== "urlopen" && verb !== "Request") return undefined;
  if (verb === "urlopen" && makersOf(address, evaluator).some((one) => verbOf(one) === "Request")) return undefined;
  const hasBody = given.length > 1 || call.named?.has("data");
  return { address, method: call.named?.get("method") ?? (hasBody ? "POST" : "GET") };
}

/** `client.post().uri(…)` names it before the address, and `newBuilder().uri(…).POST(…)` after. */
function methodInChain(call: Call): Expression | string | undefined {
  const chain = call.within.unit.calls.filter(({ start }) => start === call.start);
  const named = chain.find((one) => verbOf(one) === "method")?.arguments[0];
  const isWhole = chain.some((one) => verbOf(one) === "build" && one.end > call.end);
  return chain.map(verbOf).find((verb) => httpMethod.test(verb)) ?? named ?? (isWhole ? "GET" : undefined);
}

/** An annotated method of an interface, from which Feign or its like makes a client. */
function declaredParts(annotation: Call): RequestParts | undefined {
  const { within } = annotation;
  const method = within.kind === "type" && within.unit.definitions.find((one) => one.decorators?.includes(annotation));
  const mapping = method ? mappingOf(method) : undefined;
  if (!mapping?.isClient || mapping.annotation !== annotation) return undefined;
  const named = annotationOf(within, /^FeignClient$/)?.named;
  const [url, name] = [named?.get("url"), named?.get("name") ?? named?.get("value")];
  const host = literalOf(url)?.includes("//") && !literalOf(url)?.includes("${") ? url : name && text("//", name);
  const first = (one: Expression | undefined) => (one?.kind === "list" ? one.items[0] : one) ?? "";
  return {
    base: host ?? text(unknown),
    address: text(first(mapping.prefix), "/", first(mapping.path)),
    method: mapping.methods.find((one) => one !== anyMethod),
  };
}

/** HTTParty's classes name it with `base_uri`. */
function ownBase({ within: { unit } }: Call): Expression | undefined {
  return unit.language === "ruby" ? unit.calls.find((one) => verbOf(one) === "base_uri")?.arguments[0] : undefined;
}
