import { type Definition, type Expression, fileOf, isDefinition, type Name, type Unit, unknown } from "../facts.ts";
import { gather } from "../gather.ts";
import type { Units } from "../link/units.ts";
import { Multimap } from "../multimap.ts";
import { globalDeclarations, wholeExport } from "../read/javascript-modules.ts";
import type { Evaluator } from "./evaluator.ts";
import { ImplicitNames, implicitTopic } from "./implicit.ts";
import type { Modules } from "./modules.ts";
import type { External, Value } from "./values.ts";

const globalTopic = "global names";

const scriptsOf = ({ imports }: Unit) => imports.filter(({ module }) => module.startsWith("script:"));

export const globalTopicsOf = (unit: Unit): string[] =>
  scriptsOf(unit).length > 0 || ambientIn(unit) || augmentationsIn(unit).length > 0 ? [globalTopic] : [];

/** The names by which others may come upon a file, without what they stand for. */
export const outlineOf = (unit: Unit): unknown => ({
  exported: [...(fileOf(unit).members?.keys() ?? [])],
  passedOn: unit.wildcards.map((one) => one.kind === "import" && one.module),
  scripts: scriptsOf(unit).map(({ module }) => module),
  ambient: [...(ambientIn(unit) ?? [])].filter(([, value]) => isDefinition(value)).map(([name]) => name),
  augmented: augmentationsIn(unit).map(({ name, members }) => [name, ...(members?.keys() ?? [])]),
});

interface Globals {
  /** The scripts of one page share their top level. */
  neighbours: Multimap<string, string>;
  /** From `declare global`, and from declaration files that are no modules. */
  ambient: Multimap<string, Definition>;
  /** The interfaces to which the project adds members, such as Express's `Request`, by name. */
  augmented: Multimap<string, Definition>;
}

/** The names that reach a JavaScript file from others without being imported one by one. */
export class JavaScriptNames {
  readonly #units: Units;
  readonly #evaluator: Evaluator;
  readonly #modules: Modules;

  constructor(units: Units, modules: Modules, evaluator: Evaluator) {
    [this.#units, this.#evaluator, this.#modules] = [units, evaluator, modules];
  }

  get implicit(): ImplicitNames {
    return this.#units.share(
      implicitTopic,
      () => new ImplicitNames(this.#units.about(implicitTopic), this.#modules.node),
    );
  }

  get #globals(): Globals {
    return this.#units.shareByOutline(globalTopic, () => {
      const globals: Globals = { neighbours: new Multimap(), ambient: new Multimap(), augmented: new Multimap() };
      for (const unit of this.#units.about(globalTopic)) {
        const page = [unit.path, ...scriptsOf(unit).flatMap((script) => this.#modules.scriptPath(script) ?? [])];
        for (const one of page) for (const other of page) if (one !== other) globals.neighbours.add(one, other);
        for (const [name, value] of ambientIn(unit) ?? []) if (isDefinition(value)) globals.ambient.add(name, value);
        for (const type of augmentationsIn(unit)) globals.augmented.add(type.name ?? "", type);
      }
      return globals;
    });
  }

  /** A name that no scope of its file binds. */
  find({ name, scope }: Name): Value[] {
    const { unit } = scope.within;
    const refer = (expressions: readonly (Expression | undefined)[]) =>
      gather(expressions, (one) => (one ? this.#evaluator.referents(one) : []));
    const neighbours = this.#globals.neighbours.get(unit.path).map((path) => this.#units.get(path) as Unit);
    const shared = neighbours.map((one) => one.globals?.get(name) ?? fileOf(one).members?.get(name));
    const found = refer(
      shared.some(Boolean) ? shared : [fileOf(unit).members?.get(name) ?? this.implicit.imported(name, unit)],
    );
    if (found.length > 0) return found;
    return [...refer(this.#globals.ambient.get(name).map((one) => this.#consulted(one))), { kind: "external", name }];
  }

  /** What the project adds to a library's type. */
  addedTo({ name: type }: External, name: string): Value[] {
    const additions = this.#globals.augmented.get(type === "window" ? "Window" : type.slice(type.lastIndexOf(".") + 1));
    return gather(additions, (one) =>
      this.#evaluator.referents((one.members?.has(name) && this.#consulted(one).members?.get(name)) || unknown),
    );
  }

  /** The files that may give a name through `export *`, however many lie between. */
  exportersOf(unit: Unit, name: string): Value[] {
    if (unit.wildcards.length === 0) return [];
    return this.#units
      .shareByOutline(`exporters of ${unit.path}`, () => this.#follow(unit))
      .filter(({ members }) => members?.has(name) || members?.has(wholeExport))
      .map((file) => ({ kind: "defined", definition: this.#consulted(file) }));
  }

  #consulted(definition: Definition): Definition {
    this.#units.consult(definition.unit.path);
    return definition;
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
