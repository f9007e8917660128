import { methods } from "../route.ts";
import { blockAt } from "./syntax.ts";

/** Django's generic views say in their names what they do, and other handlers by what they read. */
const genericViews: [RegExp, string[]][] = [
  [/(List|Retrieve|Detail|Template)\w{0,30}(View|Mixin)\b|ModelViewSet/, ["GET"]],
  [/(Create|Form)\w{0,30}(View|Mixin)\b|\bModelViewSet|require_POST|request\.(POST|FILES)|FormFile\(/, ["POST"]],
  [/Update\w{0,30}(APIView|Mixin)\b|\bModelViewSet/, ["PUT", "PATCH"]],
  [/Destroy\w{0,30}(APIView|Mixin)\b|\bModelViewSet/, ["DELETE"]],
];

/** The methods that code names, as `"POST"` or as `http.MethodPost`. */
export function methodsIn(code: string): string[] {
  return methods.filter((method) =>
    new RegExp(`["'\`]${method}["'\` ]|\\.(?:Method|METHOD)${nameOf(method)}\\b`).test(code),
  );
}

const nameOf = (method: string) => `(?:${method}|${method[0]}${method.slice(1).toLowerCase()})`;

/** The methods that a handler serves, each with its code, where the route's declaration does not say. */
export function viewMethods(view: string): [method: string, handler: string][] {
  const own = [
    ...view.matchAll(
      /^[ \t]+(?:async )?def (get|post|put|patch|delete)\(self, ?(?:request|\w+_id|id|pk)?|^[ \t]+def (get|post)\(self\)/gm,
    ),
  ];
  if (own.length > 0)
    return own.map((match) => [(match[1] ?? match[2] ?? "").toUpperCase(), blockAt(view, match.index)]);
  const generic = genericViews.flatMap(([pattern, served]) => (pattern.test(view) ? served : []));
  return [...new Set(["GET", ...generic, ...methodsIn(view)])].map((method) => [method, view]);
}
