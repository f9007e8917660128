import {
  type Call,
  type Expression,
  literalOf,
  optionOf,
  receiverOf,
  spelling,
  type Unit,
  unknown,
  verbOf,
} from "../facts.ts";
import type { Evaluator } from "../resolve/evaluator.ts";
import { Texts } from "../resolve/texts.ts";
import { definitionsIn } from "../resolve/values.ts";
import type { Mounts } from "./mounts.ts";
import { anyMethod, httpMethod, route, type Surface } from "./surface.ts";

const generic = /^(all|any|route)$/;
const framework = /^(express|hono|fastify|koa|@koa|@hapi|polka|restify|elysia)\b/;
const client = /^(axios|got|ky|superagent|supertest|(node:)?https?\.)/;

/** Routes that a call declares, as in Express, Hono and Fastify. */
export function declaredRoutes(unit: Unit, evaluator: Evaluator, mounts: () => Mounts): Surface[] {
  return unit.calls.flatMap((call) => {
    const [verb, receiver] = [verbOf(call), receiverOf(call)];
    if (!httpMethod.test(verb) && !generic.test(verb)) return [];
    if (!receiver) return [];
    const texts = new Texts(evaluator);
    const isOfChain =
      receiver.kind === "call" && call.arguments[0]?.kind !== "text" && /\broute\b/.test(spelling(receiver));
    const written = isOfChain ? "" : texts.whole(optionOf(call, "url", "path") ?? call.arguments[0]);
    const [, named, path] = /^(?:([A-Z]+) +)?(\/.*|\*?)$/.exec(written ?? "-") ?? [];
    if (path === undefined || !isHandled(call, isOfChain, evaluator)) return [];
    const listed = methodsIn(optionOf(call, "methods", "method"));
    const implied = named ?? (httpMethod.test(verb) ? verb : anyMethod);
    const span = { start: call.opens, end: call.end };
    // A router's own "/" is its prefix, with no slash after it.
    const ending = /.\/$/.test(path) ? "/" : "";
    return mounts()
      .placesOf(call, path)
      .flatMap((place) =>
        (listed.length > 0 ? listed : [implied]).map((method) =>
          route(method, place.path + ending, unit, span, place.middleware),
        ),
      );
  });
}

export function methodsIn(expression: Expression | undefined): string[] {
  if (expression?.kind === "list") return expression.items.flatMap(methodsIn);
  const word = literalOf(expression) ?? spelling(expression).replace(/^.*\.(Method)?/, "");
  return httpMethod.test(word) ? [word.toUpperCase()] : [];
}

/** `app.get("/a", show)` declares a route, and `axios.get("/a", options)` asks one. */
function isHandled(call: Call, isOfChain: boolean, evaluator: Evaluator): boolean {
  const last = optionOf(call, "handler") ?? call.arguments.slice(isOfChain ? 0 : 1).at(-1);
  if (!last) return false;
  const receiver = receiverOf(call) ?? unknown;
  const libraries = evaluator.values(receiver).flatMap((value) => (value.kind === "external" ? value.name : []));
  if (libraries.some((name) => client.test(name))) return false;
  if (definitionsIn(evaluator.values(last), "function").length > 0) return true;
  if (verbOf(call) === "route" || last.kind === "text") return false;
  return libraries.some((name) => framework.test(name)) || /(^|\.)(app|\w*router)$/i.test(spelling(receiver));
}

/** Routes of a server that compares the address itself. */
export function branchRoutes(unit: Unit): Surface[] {
  const routes = unit.branches.map(({ method, path, ...span }) => ({
    ...route(method, path, unit, span),
    servedBy: unit.definitions.findLast(
      ({ kind, start, end }) => kind === "function" && start < span.start && span.start < end,
    ),
  }));
  // Go's handlers take a writer and a request. What takes less only looks at the address.
  return routes.filter(({ servedBy }) => unit.language !== "go" || (servedBy?.parameters?.length ?? 0) >= 2);
}
