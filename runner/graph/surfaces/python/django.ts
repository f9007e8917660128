import {
  type Call,
  type Definition,
  type Expression,
  literalOf,
  receiverOf,
  type Unit,
  unknown,
  verbOf,
} from "../../facts.ts";
import { Multimap } from "../../multimap.ts";
import { makersOf, type Probe } from "../probe.ts";
import { methodsIn } from "../routers.ts";
import { encloses, joinPaths, maxPlaces, route, type Surface } from "../surface.ts";
import { classIn, functionMethods, type Served, viewMethods } from "./views.ts";

const maxDepth = 8;

/** A view set's actions: whether each is about one object, and the base classes that bring it along. */
const actions: [name: string, method: string, isDetail: boolean, base: RegExp][] = [
  ["list", "GET", false, /ModelViewSet$|ListModelMixin$/],
  ["create", "POST", false, /\bModelViewSet$|CreateModelMixin$/],
  ["retrieve", "GET", true, /ModelViewSet$|RetrieveModelMixin$/],
  ["update", "PUT", true, /\bModelViewSet$|UpdateModelMixin$/],
  ["partial_update", "PATCH", true, /\bModelViewSet$|UpdateModelMixin$/],
  ["destroy", "DELETE", true, /\bModelViewSet$|DestroyModelMixin$/],
];

/** What `include` names: a module, a list of patterns, or the call that made a router. */
type Included = Definition | Call;

/** The routes of Django's URL patterns, and of Django REST framework's routers. */
export class Django {
  readonly #probe: Probe;
  readonly #includers = new Multimap<Included, Call>();

  constructor(units: Unit[], probe: Probe) {
    this.#probe = probe;
    for (const call of units.flatMap(({ calls }) => calls.filter((one) => this.#isPattern(one)))) {
      for (const included of this.#includedBy(call)) this.#includers.add(included, call);
    }
  }

  routesIn(unit: Unit): Surface[] {
    return unit.calls.flatMap((call) => {
      const [, handler = call.named?.get("view")] = call.arguments;
      if (!handler) return [];
      if (verbOf(call) === "register") return this.#viewSet(call, handler);
      if (!this.#isPattern(call) || inclusionOf(call)) return [];
      const view = classIn(handler, this.#probe);
      const served = view ? viewMethods(view, this.#probe) : functionMethods(handler, this.#probe);
      return this.#pathsOf(call, 0).flatMap((path) =>
        served.map(({ method, handlers }) => route(method, path, unit, call, handlers)),
      );
    });
  }

  #isPattern(call: Call): boolean {
    return (
      /^(path|re_path|url)$/.test(verbOf(call)) &&
      this.#probe.libraries(call.callee).some((name) => name.startsWith("django."))
    );
  }

  #includedBy(pattern: Call): Included[] {
    const given = inclusionOf(pattern);
    const isPair = given?.kind === "list" && given.items[1]?.kind === "text";
    const included = isPair ? given.items[0] : given;
    const module = literalOf(included);
    if (module === undefined) {
      if (included?.kind === "member" && included.name === "urls") {
        const routers = makersOf(included.of, this.#probe.evaluator);
        if (routers.length > 0) return routers;
      }
      const named = this.#probe.evaluator.referents(included ?? unknown);
      return named.flatMap((one) => (one.kind === "defined" ? one.definition : []));
    }
    const found = this.#probe.modules.find({ kind: "import", module, unit: pattern.within.unit, start: 0, end: 0 });
    return found?.kind === "file" ? [found] : [];
  }

  /** The patterns that include the innermost thing around a call which any includes. */
  #parentsOf(call: Call): readonly Call[] {
    const { calls, definitions } = call.within.unit;
    const written = calls.find((other) => encloses(other, call) && this.#isPattern(other));
    if (written) return [written];
    const included = definitions.findLast((one) => encloses(one, call) && this.#includers.get(one).length > 0);
    return included ? this.#includers.get(included) : [];
  }

  #pathsOf(call: Call, depth: number, parents = this.#parentsOf(call)): string[] {
    const own = (this.#probe.text(call.arguments[0]) ?? "")
      .replace(/^\^|(\/\?)?\$$/g, "")
      .replace(/\(\?P<(\w+)>(?:[^()]|\([^()]*\))*\)/g, "<$1>")
      .replace(/\((?!\?)[^()]*\)/g, "<id>")
      .replace(/\\(?=\W)/g, "");
    const above = (depth < maxDepth ? parents : []).flatMap((parent) => this.#pathsOf(parent, depth + 1));
    return (above.length > 0 ? above.slice(0, maxPlaces) : [""]).map((prefix) => prefix + own);
  }

  #viewSet(call: Call, handler: Expression): Surface[] {
    const probe = this.#probe;
    const [router] = makersOf(receiverOf(call), probe.evaluator).filter((one) => verbOf(one).endsWith("Router"));
    const view = router && classIn(handler, probe);
    if (!router || !view) return [];
    const [lineage, ancestors] = [probe.lineage(view), probe.ancestors(view)];
    const usual = actions.flatMap(([name, method, isDetail, base]): (Served & { path: string })[] => {
      const handlers = probe.methods(view, name);
      const isServed = handlers.length > 0 || ancestors.some((one) => base.test(one));
      return isServed ? [{ method, handlers, path: isDetail ? "<pk>" : "" }] : [];
    });
    const extra = lineage
      .flatMap(({ members }) => [...(members?.values() ?? [])])
      .flatMap((member) => {
        const action = member.kind === "function" && member.decorators?.find((one) => verbOf(one) === "action");
        if (!action) return [];
        const detail = literalOf(action.named?.get("detail")) === "True" ? "<pk>" : "";
        const path = joinPaths(detail, literalOf(action.named?.get("url_path")) ?? member.name ?? "");
        const methods = methodsIn(action.named?.get("methods"));
        return (methods.length > 0 ? methods : ["GET"]).map((method) => ({ method, handlers: [member], path }));
      });
    const ending = /^(False|)$/.test(literalOf(router.named?.get("trailing_slash")) ?? "True") ? "" : "/";
    const includers = this.#includers.get(router);
    return this.#pathsOf(call, 0, includers.length > 0 ? includers : undefined).flatMap((prefix) =>
      [...usual, ...extra].map(({ method, path, handlers }) =>
        route(method, joinPaths(prefix, path) + ending, call.within.unit, call, [...handlers, ...lineage]),
      ),
    );
  }
}

/** What a pattern hands the rest of the address to, if it is no view. */
function inclusionOf({ arguments: [, target] }: Call): Expression | undefined {
  if (target?.kind === "call" && verbOf(target) === "include") return target.arguments[0];
  return target?.kind === "member" && target.name === "urls" ? target : undefined;
}
