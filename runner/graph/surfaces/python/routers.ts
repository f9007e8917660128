import { type Call, type Expression, receiverOf, spelling, type Unit, unknown, verbOf } from "../../facts.ts";
import { Multimap } from "../../multimap.ts";
import { makersOf, type Probe } from "../probe.ts";
import { methodsIn } from "../routers.ts";
import { httpMethod, joinAsWritten, joinPaths, maxPlaces, type Place, root, route, type Surface } from "../surface.ts";
import { classIn, viewMethods } from "./views.ts";

const decorating = /^(route|api_route|websocket|view)$/;
const adding = /^(add_url_rule|add_api_route|add_route|add_view|add_(get|post|put|patch|delete)|Route|WebSocketRoute)$/;
const mounting = /^(register_blueprint|include_router|mount|add_namespace|add_subapp|Mount)$/;
const hooking = /^((before|after)_request|url_value_preprocessor|errorhandler|middleware|exception_handler)$/;
const maxDepth = 8;

const itemsOf = (list: Expression | undefined) => (list?.kind === "list" ? list.items : []);
/** `Depends(load_user)` leads to `load_user`. */
const dependenciesOf = ({ named }: Call) =>
  itemsOf(named?.get("dependencies")).flatMap((one) => (one.kind === "call" ? one.arguments : []));

/** The routes of Flask, FastAPI, Starlette, aiohttp and the frameworks that are written like them. */
export class Routers {
  readonly #probe: Probe;
  /** A router is told by the call that made it. */
  readonly #mounts = new Multimap<Call, Call>();
  readonly #hooks = new Multimap<Call, Expression>();

  constructor(units: Unit[], probe: Probe) {
    this.#probe = probe;
    for (const { calls, definitions } of units) {
      for (const call of calls.filter((one) => mounting.test(verbOf(one)))) {
        const given = [...call.arguments, call.named?.get("app"), call.named?.get("router"), call.named?.get("routes")];
        for (const child of given.flatMap((one) => this.#routersIn(one))) this.#mounts.add(child, call);
      }
      for (const hook of definitions) {
        for (const call of hook.decorators?.filter((one) => hooking.test(verbOf(one))) ?? []) {
          for (const router of this.#routersIn(receiverOf(call))) this.#hooks.add(router, hook);
        }
      }
    }
  }

  routesIn(unit: Unit): Surface[] {
    const decorated = unit.definitions.flatMap((handler) =>
      (handler.decorators ?? [])
        .filter((call) => decorating.test(verbOf(call)) || (httpMethod.test(verbOf(call)) && !isMock(call)))
        .flatMap((call) => this.#routes(call, call.arguments[0], handler)),
    );
    const added = unit.calls.flatMap((call) => {
      const [verb, [first, ...rest]] = [verbOf(call), call.arguments];
      if (verb === "add_resource") return rest.flatMap((path) => this.#routes(call, path, first));
      if (!adding.test(verb) && !/^web\.(get|post|put|patch|delete|view)$/.test(spelling(call.callee))) return [];
      const handler = ["view_func", "handler"].map((key) => call.named?.get(key)).find(Boolean) ?? rest.at(-1);
      const path = methodsIn(first).length > 0 ? rest[0] : first;
      return this.#routes(call, path, handler ?? call.named?.get("endpoint"));
    });
    return [...decorated, ...added];
  }

  #routes(call: Call, written: Expression | undefined, handler: Expression | undefined): Surface[] {
    const path = this.#probe.text(written ?? call.named?.get("path") ?? call.named?.get("rule"));
    if (!handler || path === undefined || !/^(\/|$)/.test(path)) return [];
    const verb = verbOf(call).replace(/^add_/, "");
    const listed = [call.named?.get("methods"), call.arguments[0]].flatMap(methodsIn);
    const view = classIn(handler, this.#probe);
    const served = view
      ? viewMethods(view, this.#probe)
      : (listed.length > 0 ? listed : [httpMethod.test(verb) ? verb : "GET"]).map((method) => ({
          method,
          handlers: [handler],
        }));
    const routers = receiverOf(call) ? this.#routersIn(receiverOf(call)) : [call];
    return this.#placesOf(routers, 0).flatMap(({ prefix, middleware }) =>
      served.map(({ method, handlers }) =>
        route(method, joinAsWritten(prefix, path), call.within.unit, call, [
          ...handlers,
          ...dependenciesOf(call),
          ...middleware,
        ]),
      ),
    );
  }

  #routersIn(expression: Expression | undefined): Call[] {
    const { evaluator } = this.#probe;
    const listed = evaluator
      .values(expression ?? unknown)
      .flatMap((one) => (one.kind === "collection" ? one.items() : []));
    return [
      ...makersOf(expression, evaluator),
      ...listed.flatMap((one) => (one.kind === "external" && one.origin) || []),
    ];
  }

  #placesOf(routers: Call[], depth: number): Place[] {
    const places = (depth > maxDepth ? [] : routers).flatMap((router) => {
      const own = this.#ownPrefix(router);
      const hooks = [...this.#hooks.get(router), ...dependenciesOf(router)];
      const mounted = this.#mounts.get(router).flatMap((mount) => {
        const given = this.#givenPrefix(mount);
        // Flask's replaces the blueprint's own, where FastAPI's goes before the router's.
        const prefix = /^(register_blueprint|add_namespace)$/.test(verbOf(mount))
          ? (given ?? own)
          : joinPaths(given ?? "", own);
        const parents = receiverOf(mount) ? this.#routersIn(receiverOf(mount)) : [mount];
        return this.#placesOf(parents, depth + 1).map((above) => ({
          prefix: joinPaths(above.prefix, prefix),
          middleware: [...above.middleware, ...dependenciesOf(mount), ...hooks],
        }));
      });
      if (mounted.length > 0) return mounted;
      // Flask-RESTful's `Api(blueprint)` and Flask-RESTX's `api.namespace("x")` hang under what they are made from.
      const parent =
        verbOf(router) === "Api"
          ? router.arguments[0]
          : verbOf(router) === "namespace"
            ? receiverOf(router)
            : undefined;
      return this.#placesOf(this.#routersIn(parent), depth + 1).map((above) => ({
        prefix: joinPaths(above.prefix, own),
        middleware: [...above.middleware, ...hooks],
      }));
    });
    return places.length > 0 ? places.slice(0, maxPlaces) : [root];
  }

  #ownPrefix(router: Call): string {
    const { named } = router;
    const ofNamespace = /^namespace$/i.test(verbOf(router)) ? (named?.get("path") ?? router.arguments[0]) : undefined;
    return this.#probe.text(named?.get("url_prefix") ?? named?.get("prefix") ?? ofNamespace) ?? "";
  }

  #givenPrefix(mount: Call): string | undefined {
    const { named } = mount;
    const first = /^(mount|add_subapp)$/i.test(verbOf(mount)) ? mount.arguments[0] : undefined;
    return this.#probe.text(named?.get("url_prefix") ?? named?.get("prefix") ?? named?.get("path") ?? first);
  }
}

const isMock = (call: Call) => /^(mock|responses|respx)\./.test(spelling(call.callee));
