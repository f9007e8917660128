import { type Definition, type Expression, fileOf, isDefinition, type Name, type Unit, unknown } from "../facts.ts";
import { Multimap } from "../multimap.ts";
import { globalDeclarations, wholeExport } from "../read/javascript-modules.ts";
import type { Evaluator } from "./evaluator.ts";
import { ImplicitNames } from "./implicit.ts";
import type { Modules } from "./modules.ts";
import type { External, Value } from "./values.ts";

/** The names that reach a JavaScript file from others without being imported one by one. */
export class JavaScriptNames {
  readonly implicit: ImplicitNames;
  readonly #evaluator: Evaluator;
  readonly #modules: Modules;
  /** The scripts of one page share their top level. */
  readonly #neighbours = new Multimap<Unit, Unit>();
  /** From `declare global`, and from declaration files that are no modules. */
  readonly #ambient = new Multimap<string, Expression>();
  /** The interfaces to which the project adds members, such as Express's `Request`, by name. */
  readonly #augmented = new Multimap<string, Definition>();
  readonly #passedOn = new Map<Unit, Definition[]>();

  constructor(units: Unit[], modules: Modules, evaluator: Evaluator) {
    [this.#evaluator, this.#modules] = [evaluator, modules];
    this.implicit = new ImplicitNames(units, modules.node);
    for (const unit of units.filter(({ language }) => language === "javascript")) {
      const scripts = unit.imports.filter(({ module }) => module.startsWith("script:")).map((one) => modules.find(one));
      const page = [unit, ...scripts.flatMap((file) => (file?.kind === "file" ? file.unit : []))];
      for (const one of page) for (const other of page) if (one !== other) this.#neighbours.add(one, other);
      for (const [name, value] of ambientIn(unit) ?? []) if (isDefinition(value)) this.#ambient.add(name, value);
      for (const type of augmentationsIn(unit)) this.#augmented.add(type.name ?? "", type);
    }
  }

  /** A name that no scope of its file binds. */
  find({ name, scope }: Name): Value[] {
    const { unit } = scope.within;
    const refer = (expressions: readonly (Expression | undefined)[]) =>
      expressions.flatMap((one) => (one ? this.#evaluator.referents(one) : []));
    const shared = this.#neighbours.get(unit).map((one) => one.globals?.get(name) ?? fileOf(one).members?.get(name));
    const found = refer(
      shared.some(Boolean) ? shared : [fileOf(unit).members?.get(name) ?? this.implicit.imported(name, unit)],
    );
    if (found.length > 0) return found;
    return [...refer(this.#ambient.get(name)), { kind: "external", name }];
  }

  /** What the project adds to a library's type. */
  addedTo({ name: type }: External, name: string): Value[] {
    return this.#augmented
      .get(type === "window" ? "Window" : type.slice(type.lastIndexOf(".") + 1))
      .flatMap(({ members }) => this.#evaluator.referents(members?.get(name) ?? unknown));
  }

  /** The files that may give a name through `export *`, however many lie between. */
  exportersOf(unit: Unit, name: string): Value[] {
    const files = this.#passedOn.get(unit) ?? this.#follow(unit);
    this.#passedOn.set(unit, files);
    return files
      .filter(({ members }) => members?.has(name) || members?.has(wholeExport))
      .map((definition) => ({ kind: "defined", definition }));
  }

  #follow(unit: Unit): Definition[] {
    const files = new Set([fileOf(unit)]);
    for (const file of files) {
      for (const wildcard of file.unit.wildcards) {
        const module = wildcard.kind === "import" ? this.#modules.find(wildcard) : undefined;
        if (module?.kind === "file") files.add(module);
      }
    }
    return [...files].slice(1);
  }
}

const isGlobalScript = (unit: Unit) => unit.path.endsWith(".d.ts") && !fileOf(unit).members?.size;

function ambientIn(unit: Unit): Map<string, Expression> | undefined {
  const declared = fileOf(unit).members?.get(globalDeclarations);
  return declared?.kind === "object" ? declared.members : isGlobalScript(unit) ? unit.globals : undefined;
}

function augmentationsIn(unit: Unit): Definition[] {
  const globals = isGlobalScript(unit) ? fileOf(unit) : fileOf(unit).members?.get(globalDeclarations);
  // The name of a `declare module "express"` has its quotes.
  const augments = (scope: Definition | undefined): boolean =>
    !!scope && (scope === globals || /^["']/.test(scope.name ?? "") || augments(scope.parent));
  return unit.definitions.filter(({ kind, name, parent }) => kind === "type" && name && augments(parent));
}
