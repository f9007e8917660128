import {
  bindingOf,
  type Call,
  type Definition,
  type Expression,
  memberOf,
  optionOf,
  receiverOf,
  type Unit,
  unknown,
  verbOf,
} from "../facts.ts";
import { Multimap } from "../multimap.ts";
import type { Evaluator } from "../resolve/evaluator.ts";
import { Texts } from "../resolve/texts.ts";
import { definitionsIn } from "../resolve/values.ts";
import { autoloaded } from "./javascript/autoload.ts";
import { httpMethod, joinPaths } from "./surface.ts";

/** The call that made it, or the function or file that declares its routes. */
type Router = Call | Definition;

const mounting = /^(use|route|mount|register|addHook|setErrorHandler|onError)$/;
const intercepting = /^(use|addHook|setErrorHandler|onError)$/;
const deriving = /^(basePath|route)$/;
const maxDepth = 8;

export const mountTopic = "mounts";

export const mountTopicsOf = ({ calls }: Unit): string[] =>
  calls.some((call) => mounting.test(verbOf(call))) ? [mountTopic] : [];

/** Which router hangs under which, at what prefix and behind which middleware. */
export class Mounts {
  readonly #evaluator: Evaluator;
  readonly #parents = new Multimap<Router, { call: Call; prefix: string }>();
  readonly #middleware = new Multimap<Router, { call: Call; prefix: string }>();

  constructor(units: Unit[], scriptsUnder: (folder: string) => Unit[], evaluator: Evaluator) {
    this.#evaluator = evaluator;
    for (const call of units.flatMap(({ calls }) => calls.filter((one) => mounting.test(verbOf(one))))) {
      const prefix =
        verbOf(call) === "addHook" ? "" : (this.#text(optionOf(call, "prefix") ?? call.arguments[0]) ?? "");
      const children = call.arguments.flatMap((one) => this.#mounted(one)).map((child) => ({ child, prefix }));
      for (const mount of this.#byTable(call) ?? [...children, ...autoloaded(call, scriptsUnder, evaluator)]) {
        this.#parents.add(mount.child, { call, prefix: mount.prefix });
      }
      if (!intercepting.test(verbOf(call))) continue;
      for (const router of this.#routersOf(call)) this.#middleware.add(router, { call, prefix });
    }
  }

  /** Each whole path of a route that `call` declares, with the middleware that comes before it. */
  placesOf(call: Call, path: string, depth = 0): { path: string; middleware: Expression[] }[] {
    if (depth > maxDepth) return [];
    const places = this.#routersOf(call).flatMap((router) => {
      const own =
        router.kind === "call"
          ? this.#text(
              optionOf(router, "prefix") ??
                (deriving.test(verbOf(router)) && router.arguments.length < 3 ? router.arguments[0] : undefined),
            )
          : "";
      const isMount = router.kind === "call" && verbOf(router) === "route" && router.arguments.length > 1;
      const inner = joinPaths(isMount ? "" : (own ?? ""), path);
      const middleware = this.#middleware
        .get(router)
        .filter((use) => use.call !== call && inner.startsWith(use.prefix.replace(/\/?\*$/, "")))
        .filter((use) => use.call.within !== call.within || use.call.end < call.end || this.#isForAll(use.call))
        .flatMap((use) => use.call.arguments.filter((one) => !this.#mounted(one).some(({ kind }) => kind === "call")));
      const mounted = this.#parents
        .get(router)
        .slice(0, 4)
        .flatMap((parent) => this.placesOf(parent.call, joinPaths(parent.prefix, inner), depth + 1));
      const derived =
        mounted.length === 0 && router.kind === "call" && isChained(router) ? this.placesOf(router, inner, depth) : [];
      const above = [...mounted, ...derived];
      return (above.length > 0 ? above : [{ path: inner, middleware: [] }]).map((place) => ({
        ...place,
        middleware: [...place.middleware, ...middleware],
      }));
    });
    return places.length > 0 ? places.slice(0, 4) : [{ path, middleware: [] }];
  }

  /** Hooks and handlers of errors count wherever they stand. In Express such a handler has four parameters. */
  #isForAll(use: Call): boolean {
    const functions = definitionsIn(this.#evaluator.values(use.arguments.at(-1) ?? unknown), "function");
    return verbOf(use) !== "use" || functions.some(({ parameters }) => parameters?.length === 4);
  }

  #text(expression: Expression | undefined): string | undefined {
    return new Texts(this.#evaluator).whole(expression);
  }

  #mounted(expression: Expression): Router[] {
    // Koa mounts `router.routes()`.
    const verb = expression.kind === "call" && verbOf(expression);
    if (expression.kind === "call" && verb === "routes") return this.#routersOf(expression);
    return [...this.#made(expression), ...definitionsIn(this.#evaluator.values(expression), "function")];
  }

  /** In `for (const row of table) app.use(row.path, row.router)`, each router has the path of its own row. */
  #byTable({ arguments: given }: Call): { child: Router; prefix: string }[] | undefined {
    const [path, router] = [given[0], given.at(-1)].map((one) => (one?.kind === "name" ? bindingOf(one) : one));
    if (path?.kind !== "member" || router?.kind !== "member" || path === router) return undefined;
    const rows = definitionsIn(this.#evaluator.values(router.of), "object").filter((row) =>
      row.members?.has(path.name),
    );
    if (rows.length < 2) return undefined;
    return rows.flatMap((row) =>
      this.#mounted(memberOf(row, router.name)).map((child) => ({
        child,
        prefix: this.#text(memberOf(row, path.name)) ?? "",
      })),
    );
  }

  #made(expression: Expression, depth = 0): Call[] {
    return this.#evaluator.values(expression).flatMap((value) => {
      const origin = value.kind === "external" && value.origin;
      if (!origin) return [];
      // `app.get(…).post(…)` is still `app`.
      const isSame =
        httpMethod.test(verbOf(origin)) ||
        verbOf(origin) === "use" ||
        (verbOf(origin) === "route" && origin.arguments.length > 1);
      return isSame && depth < 100 ? this.#made(receiverOf(origin) ?? unknown, depth + 1) : [origin];
    });
  }

  /** What a call is made on. In a plugin or a block, that is the function itself. */
  #routersOf(call: Call): Router[] {
    if (this.#parents.get(call.within).length > 0) return [call.within];
    return this.#made(receiverOf(call) ?? unknown).filter((router) => router !== call);
  }
}

const isChained = (call: Call) => deriving.test(verbOf(call));
