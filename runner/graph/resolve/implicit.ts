import { posix } from "node:path";
import { pascalCase } from "../../../lib/text.ts";
import { type Expression, fileOf, literalOf, memberOf, type Unit, verbOf } from "../facts.ts";
import type { NodeModules } from "./node-modules.ts";

const autoImported = /^(?:(?:app|src)\/)?(?:(server\/)?utils|composables|shared\/utils|stores)\//;

const decorating = /^decorate(Request|Reply)?$/;
const inComponents = /^(?:(?:app|src)\/)?components\/(.*?)(?:\/index)?(?:\.(?:client|server))?\.\w+$/;

export const implicitTopic = "implicit names";

export function implicitTopicsOf({ path, calls }: Unit, modules: NodeModules): string[] {
  const { root, dependencies } = modules.packageAround(path);
  const isOfNuxt =
    dependencies.has("nuxt") && [inComponents, autoImported].some((one) => one.test(path.slice(root.length)));
  const isOfFastify = dependencies.has("fastify") && calls.some((call) => decorating.test(verbOf(call)));
  return isOfNuxt || isOfFastify ? [implicitTopic] : [];
}

/** Names that a framework hands to code which never imports them. */
export class ImplicitNames {
  readonly #modules: NodeModules;
  /** By the package's folder, the part of it that sees them, and the name. */
  readonly #names = new Map<string, Expression>();
  readonly #decorated = new Set<string>();

  constructor(units: Unit[], modules: NodeModules) {
    this.#modules = modules;
    for (const unit of units) {
      const { root, dependencies } = modules.packageAround(unit.path);
      if (dependencies.has("nuxt")) this.#addOfNuxt(unit, root);
      for (const call of dependencies.has("fastify") ? unit.calls : []) {
        const [name, value] = [literalOf(call.arguments[0]), call.arguments[1]];
        if (!name || !value || !decorating.test(verbOf(call))) continue;
        this.#names.set(`${root} member ${name}`, value);
        this.#decorated.add(name);
      }
    }
  }

  /** One of Nuxt's components, composables or utilities. */
  imported(name: string, { path }: Unit): Expression | undefined {
    if (this.#names.size === 0) return undefined;
    const { root } = this.#modules.packageAround(path);
    const isOfServer = /^(src\/)?server\//.test(path.slice(root.length));
    const find = (part: string) => this.#names.get(`${root} ${part} ${name.replace(/^Lazy(?=[A-Z])/, "")}`);
    return (isOfServer ? find("server") : undefined) ?? find("app");
  }

  /** What a Fastify plugin adds to the server, the request or the reply. `from` is what the member is taken of. */
  decoration(name: string, from: Expression): Expression | undefined {
    const unit = from.kind === "name" ? from.scope.within.unit : from.kind === "parameter" ? from.of.unit : undefined;
    if (!unit || !this.#decorated.has(name)) return undefined;
    return this.#names.get(`${this.#modules.packageAround(unit.path).root} member ${name}`);
  }

  #addOfNuxt(unit: Unit, root: string): void {
    const [path, file] = [unit.path.slice(root.length), fileOf(unit)];
    const component = inComponents.exec(path)?.[1];
    if (component) {
      // Its folders come before its name, unless the name repeats them.
      const own = pascalCase(posix.basename(component));
      const folders = component.split("/").slice(0, -1).map(pascalCase);
      const repeated = folders.findIndex((_, index) => own.startsWith(folders.slice(index).join("")));
      const name = (repeated < 0 ? folders : folders.slice(0, repeated)).join("") + own;
      this.#names.set(`${root} app ${name}`, memberOf(file, "default"));
    }
    const folder = autoImported.exec(path);
    for (const exported of folder ? (file.members?.keys() ?? []) : []) {
      const name =
        exported === "default"
          ? pascalCase(posix.parse(path).name).replace(/^./, (first) => first.toLowerCase())
          : exported;
      this.#names.set(`${root} ${folder?.[1] ? "server" : "app"} ${name}`, memberOf(file, exported));
    }
  }
}
