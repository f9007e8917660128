import { type Expression, literalOf, type Span, type Unit, verbOf } from "../../facts.ts";
import type { Evaluator } from "../../resolve/evaluator.ts";
import { Texts } from "../../resolve/texts.ts";
import { encloses, joinPaths, page, type Surface } from "../surface.ts";

interface Entry extends Span {
  options: Map<string, Expression>;
}

const views = ["element", "component", "Component", "components", "lazy", "loadComponent", "render"];
const maxEntries = 1000;

/** Pages of a router in the browser: `<Route>`, the tables of React Router, Vue Router and Angular, and TanStack's files. */
export function clientRoutes(unit: Unit, evaluator: Evaluator): Surface[] {
  const elements = unit.calls.flatMap((call) =>
    call.named && /Route$/.test(verbOf(call)) ? { start: call.start, end: call.end, options: call.named } : [],
  );
  const rows = unit.definitions.flatMap(({ kind, start, end, members: options }) =>
    kind === "object" && options && isRow(options) ? { start, end, options } : [],
  );
  const entries = [...elements, ...rows].slice(0, maxEntries).sort((a, b) => a.start - b.start);
  const pathOf = ({ options }: Entry) => new Texts(evaluator).whole(options.get("path"));
  const viewsOf = ({ options }: Entry) => [...views, "loader"].flatMap((name) => options.get(name) ?? []);
  const pages = entries.flatMap((entry) => {
    const isShown = pathOf(entry) !== undefined || entry.options.has("index");
    if (!isShown || (viewsOf(entry).length === 0 && !elements.includes(entry))) return [];
    const outer = entries.filter((other) => encloses(other, entry));
    const paths = [...outer, entry].map((one) => pathOf(one) ?? "");
    const own = paths.slice(
      Math.max(
        0,
        paths.findLastIndex((path) => path.startsWith("/")),
      ),
    );
    return page(joinPaths(...own), unit, entry, outer.flatMap(viewsOf));
  });
  return [...pages, ...tanStackRoutes(unit)];
}

function isRow(options: Entry["options"]): boolean {
  const hasView = views.some((name) => options.has(name));
  const hasPlace = options.has("path") || options.has("index");
  return options.has("children") ? hasView || hasPlace : hasView && hasPlace;
}

/** `createFileRoute("/posts/$id")({ component })`. */
function tanStackRoutes(unit: Unit): Surface[] {
  return unit.calls.flatMap((call) => {
    const { callee } = call;
    const path =
      callee.kind === "call" && /^create(Lazy)?FileRoute$/.test(verbOf(callee)) && literalOf(callee.arguments[0]);
    if (!path || /\/_[^/]*$/.test(path)) return [];
    return page(
      path
        .replace(/\/(_|\()[^/]*|_(?=\/)/g, "")
        .replace(/\$$/, "*")
        .replaceAll("$", ":"),
      unit,
      call,
    );
  });
}
