import { type Definition, type Expression, receiverOf, verbOf } from "../../facts.ts";
import type { Probe } from "../probe.ts";
import { methodsIn } from "../routers.ts";
import { anyMethod } from "../surface.ts";

export interface Served {
  method: string;
  handlers: Expression[];
}

/** The methods that Django's and Django REST framework's base classes bring along, by a part of their names. */
const inherited: Record<string, RegExp> = {
  get: /(Template|Detail|List|Form|Create|Update|Delete|Redirect|Login)View$|(List|Retrieve)\w*APIView$/,
  post: /(Form|Create|Update|Delete|Login|Logout)View$|Create\w*APIView$/,
  put: /Update\w*APIView$/,
  patch: /Update\w*APIView$/,
  delete: /DestroyAPIView$/,
};

/** The class in `Orders` or `login_required(Orders.as_view())`. */
export function classIn(handler: Expression | undefined, probe: Probe): Definition | undefined {
  if (handler?.kind !== "call") return probe.definitions(handler, "class")[0];
  return classIn(verbOf(handler) === "as_view" ? receiverOf(handler) : handler.arguments[0], probe);
}

/** The class is a handler too: the framework calls its other methods, such as `get_queryset`. */
export function viewMethods(view: Definition, probe: Probe): Served[] {
  const [lineage, ancestors] = [probe.lineage(view), probe.ancestors(view)];
  const served = Object.entries(inherited).flatMap(([method, base]) => {
    const own = probe.methods(view, method);
    const isServed = own.length > 0 || ancestors.some((name) => base.test(name));
    return isServed ? { method, handlers: [...own, ...lineage] } : [];
  });
  return served.length > 0 ? served : [{ method: anyMethod, handlers: lineage }];
}

/** What Django's decorators let a function answer. */
export function functionMethods(handler: Expression, probe: Probe): Served[] {
  const decorators = probe.definitions(handler, "function").flatMap((one) => one.decorators ?? []);
  const allowed = decorators.flatMap((call) => {
    const [, named] = /^require_(GET|POST|safe)$/.exec(verbOf(call)) ?? [];
    if (named) return named === "POST" ? "POST" : "GET";
    return /^(require_http_methods|api_view)$/.test(verbOf(call)) ? methodsIn(call.arguments[0]) : [];
  });
  return (allowed.length > 0 ? allowed : [anyMethod]).map((method) => ({ method, handlers: [handler] }));
}
