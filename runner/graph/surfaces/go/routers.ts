import {
  bindingOf,
  type Call,
  type Definition,
  type Expression,
  receiverOf,
  spelling,
  type Unit,
  verbOf,
} from "../../facts.ts";
import { Multimap } from "../../multimap.ts";
import { argumentFor } from "../../resolve/evaluator.ts";
import { makersOf, type Probe } from "../probe.ts";
import { methodsIn } from "../routers.ts";
import {
  anyMethod,
  encloses,
  httpMethod,
  joinAsWritten,
  joinPaths,
  maxPlaces,
  type Place,
  root,
  route,
  type Surface,
} from "../surface.ts";

/** The call that made it, or the function that chi hands it to. */
type Router = Call | Definition;

const declaring = /^(Any|All|Handle(r)?(Func)?|Method(Func)?|Add)$/;
const deriving = /^(Group|Route|With|Use|Subrouter|PathPrefix|Path|Methods|Host|Name)$/;
const making = /^(NewServeMux|NewRouter|NewMux|New|Default)$/;
const library = /^net\/http(\.(Handle|NewServeMux|ServeMux|DefaultServeMux)|$)|\/(gin|echo|chi|mux|fiber|httprouter)\b/;
const maxDepth = 12;

/** The routes of net/http, chi, Gin, Echo, gorilla/mux, Fiber and httprouter. */
export class Routers {
  readonly #probe: Probe;
  /** The call that gives a router its prefix, and the one that has the router above as its receiver. */
  readonly #mounts = new Multimap<Router, { call: Call; on: Call }>();
  readonly #uses = new Multimap<Router, Call>();

  constructor(units: Unit[], probe: Probe) {
    this.#probe = probe;
    const calls = units.flatMap((unit) => unit.calls);
    for (const call of calls.filter((one) => /^(Route|Group)$/.test(verbOf(one)))) {
      const given = call.arguments.at(-1);
      const isChi = verbOf(call) === "Route" || call.arguments.length === 1;
      for (const child of isChi ? probe.definitions(given, "function") : [])
        this.#mounts.add(child, { call, on: call });
    }
    for (const call of calls.filter((one) => /^(Mount|StripPrefix)$/.test(verbOf(one)))) {
      const on = call.within.unit.calls.find((other) => encloses(other, call) && declaring.test(verbOf(other))) ?? call;
      for (const child of this.#routersIn(call.arguments[1], true)) this.#mounts.add(child, { call, on });
    }
    for (const call of calls.filter((one) => verbOf(one) === "Use")) {
      for (const router of this.#routersIn(receiverOf(call))) this.#uses.add(router, call);
    }
  }

  routesIn(unit: Unit): Surface[] {
    const limits = unit.calls.filter((call) => verbOf(call) === "Methods");
    return unit.calls
      .filter((call) => receiverOf(call) && (httpMethod.test(verbOf(call)) || declaring.test(verbOf(call))))
      .flatMap((call) =>
        this.#declaredBy(
          call,
          limits.filter(({ start }) => start === call.start),
        ),
      );
  }

  /** `limits` are gorilla's calls of `Methods` in the same chain. */
  #declaredBy(call: Call, limits: Call[]): Surface[] {
    const verb = verbOf(call);
    const listed = call.arguments.length > 2 ? methodsIn(call.arguments[0]) : [];
    const given = call.arguments.slice(listed.length);
    // gorilla's `Path("/a").HandlerFunc(show)` has its path in the chain.
    const isChained = /^Handler/.test(verb) && given.length === 1 && receiverOf(call)?.kind === "call";
    const libraries = this.#probe.libraries(call.callee);
    if ((!isChained && given.length < 2) || !this.#isRoute(call, libraries)) return [];
    const methods = [...listed, ...limits.flatMap((one) => one.arguments.flatMap(methodsIn))];
    const span = { start: call.opens, end: Math.max(call.end, ...limits.map(({ end }) => end)) };
    const handlers = given.slice(isChained ? 0 : 1).flatMap((one) => this.#servers(one));
    const isStandard = libraries.some((name) => name.startsWith("net/http"));
    return (isChained ? [""] : this.#probe.variants(given[0])).flatMap((pattern) => {
      const [, named = httpMethod.test(verb) ? verb : anyMethod, path] = /^(?:([A-Z]+) +)?(\/.*|)$/.exec(pattern) ?? [];
      if (path === undefined) return [];
      // In net/http, a last slash takes all that is under it.
      const whole = isStandard && /.\/$/.test(path) ? `${path}*` : path.replace("{$}", "");
      return this.#placesOf(call, 0).flatMap(({ prefix, middleware }) =>
        (methods.length > 0 ? methods : [named]).map((method) =>
          route(method, joinAsWritten(prefix, whole), call.within.unit, span, [...handlers, ...middleware]),
        ),
      );
    });
  }

  #isRoute(call: Call, libraries: string[]): boolean {
    const last = call.arguments.at(-1);
    if (last?.kind === "text" || this.#routersIn(last, true).length > 0) return false;
    return libraries.some((name) => library.test(name)) || this.#probe.definitions(last, "function").length > 0;
  }

  /** What makes a handler and wraps it, and the `ServeHTTP` of a value that is given as one. */
  #servers(given: Expression, depth = 0): Expression[] {
    const handler = (given.kind === "name" && bindingOf(given)) || given;
    const types = this.#probe.evaluator
      .values(handler)
      .flatMap((one) => (one.kind === "instance" ? one.definition : []));
    const served = types.flatMap((type) => this.#probe.methods(type, "ServeHTTP"));
    if (handler.kind !== "call" || depth > maxDepth) return served;
    const parts = [handler.callee, ...handler.arguments.slice(-1)];
    return [...served, handler, ...parts.flatMap((one) => [one, ...this.#servers(one, depth + 1)])];
  }

  /** The evaluator knows a library's parameter by its type alone, so a router is followed here. */
  #routersIn(expression: Expression | undefined, mayBeWrapped = false, seen = new Set<Expression>()): Router[] {
    if (!expression || seen.has(expression) || seen.size > 200) return [];
    seen.add(expression);
    const { evaluator } = this.#probe;
    const follow = (one: Expression | undefined) => this.#routersIn(one, mayBeWrapped, seen);
    if (expression.kind === "either") return expression.options.flatMap(follow);
    if (expression.kind === "name" && bindingOf(expression)) return follow(bindingOf(expression));
    if (expression.kind === "parameter") {
      if (this.#mounts.get(expression.of).length > 0 && expression.index === 0) return [expression.of];
      return mayBeWrapped
        ? []
        : evaluator.sites.get(expression.of).flatMap((call) => follow(argumentFor(expression, call)));
    }
    if (expression.kind !== "call") return makersOf(expression, evaluator).flatMap(follow);
    const called = this.#probe.definitions(expression.callee, "function");
    const verb = verbOf(expression);
    if (called.length === 0 && deriving.test(verb))
      return verb === "Use" ? follow(receiverOf(expression)) : [expression];
    if (called.length === 0 && making.test(verb))
      return library.test(this.#probe.libraries(expression.callee)[0] ?? "") ? [expression] : [];
    return [...called.map(({ value }) => value), ...(mayBeWrapped ? expression.arguments : [])].flatMap(follow);
  }

  /** Where the receiver of `call` is. */
  #placesOf(call: Call, depth: number): Place[] {
    const routers = depth > maxDepth || spelling(receiverOf(call)) === "http" ? [] : this.#routersIn(receiverOf(call));
    const places = routers.flatMap((router) => {
      const used = this.#uses
        .get(router)
        .filter((use) => use.within !== call.within || use.start <= call.start)
        .flatMap((use) => use.arguments);
      const isDerived = router.kind === "call" && deriving.test(verbOf(router));
      const mounts = isDerived ? [{ call: router, on: router }] : this.#mounts.get(router);
      const mounted = mounts.flatMap(({ call: mount, on }) => {
        const isPrefix = /^(Group|Route|Mount|StripPrefix|Path(Prefix)?)$/.test(verbOf(mount));
        const [first = "", ...others] = isPrefix ? this.#probe.variants(mount.arguments[0]) : [];
        const given = isDerived ? mount.arguments.slice(isPrefix ? 1 : 0) : [];
        return this.#placesOf(on, depth + 1).flatMap(({ prefix, middleware }) =>
          [first, ...others].map((own) => ({
            prefix: joinPaths(prefix, own),
            middleware: [...middleware, ...given, ...used],
          })),
        );
      });
      return mounted.length > 0 ? mounted : [{ prefix: "", middleware: used }];
    });
    return places.length > 0 ? places.slice(0, maxPlaces) : [root];
  }
}
