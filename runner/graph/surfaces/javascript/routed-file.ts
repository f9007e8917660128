import { posix } from "node:path";
import { type Expression, fileOf, memberOf, type Span, type Unit } from "../../facts.ts";
import type { Evaluator } from "../../resolve/evaluator.ts";
import { foldersAbove, type NodeModules } from "../../resolve/node-modules.ts";
import { definitionsIn } from "../../resolve/values.ts";
import { anyMethod, httpMethod, joinPaths, page, route, type Surface } from "../surface.ts";

/** A file of a framework in which a path or a table says what a file serves. */
export class RoutedFile {
  readonly unit: Unit;
  readonly #evaluator: Evaluator;
  readonly #modules: NodeModules;

  constructor(unit: Unit, evaluator: Evaluator, modules: NodeModules) {
    this.unit = unit;
    this.#evaluator = evaluator;
    this.#modules = modules;
  }

  exports(name: string): boolean {
    return fileOf(this.unit).members?.has(name) ?? false;
  }

  /** The files that exist of these, each with all that it exports. A path may lack its ending. */
  wholes(paths: string[]): Expression[] {
    return paths.flatMap((path) => {
      const unit = this.#modules.fileAt(path);
      return unit ? wholeOf(unit) : [];
    });
  }

  /** Files of these names in its own folder and in each above it, up to `root`, such as layouts. */
  around(root: string, names: string[]): Expression[] {
    const folders = foldersAbove(this.unit.path).filter((folder) => `${folder}/`.startsWith(root));
    return this.wholes(folders.flatMap((folder) => names.map((name) => posix.join(folder, name))));
  }

  /** `leftOut` is an export that the page does not run. */
  page(path: string, others: Expression[], leftOut?: string): Surface {
    return page(path, this.unit, this.#placeOf("default"), [...wholeOf(this.unit, leftOut), ...others]);
  }

  /** A route that one export serves. */
  route(method: string, path: string, name: string, others: Expression[]): Surface {
    const file = fileOf(this.unit);
    return route(method, joinPaths(path), this.unit, this.#placeOf(name), [memberOf(file, name), file, ...others]);
  }

  /** One for each export that is named after a method. */
  routesByMethod(path: string, others: Expression[]): Surface[] {
    return [...(fileOf(this.unit).members?.keys() ?? [])]
      .filter((name) => name === "fallback" || (httpMethod.test(name) && name === name.toUpperCase()))
      .map((name) => this.route(name === "fallback" ? anyMethod : name, path, name, others));
  }

  /** It has no text of its own, so that the handler keeps what it calls. */
  #placeOf(name: string): Span {
    const named = this.#evaluator.referents(memberOf(fileOf(this.unit), name));
    const start = definitionsIn(named, "function", "variable", "class").find(({ unit }) => unit === this.unit)?.start;
    return { start: start ?? 0, end: start ?? 0 };
  }
}

export function wholeOf(unit: Unit, leftOut?: string): Expression[] {
  const file = fileOf(unit);
  const names = [...(file.members?.keys() ?? [])].filter((name) => name !== leftOut);
  return [file, ...names.map((name) => memberOf(file, name))];
}
