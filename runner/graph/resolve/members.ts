import { posix } from "node:path";
import { codeOf, type Definition, type Expression, type Member, type Name, type Unit } from "../facts.ts";
import { gather } from "../gather.ts";
import type { Units } from "../link/units.ts";
import { Multimap } from "../multimap.ts";
import { wholeExport } from "../read/javascript-modules.ts";
import type { Evaluator } from "./evaluator.ts";
import { Heirs } from "./heirs.ts";
import { classesAround, narrowed, withInherited } from "./java.ts";
import { JavaScriptNames } from "./javascript.ts";
import type { Modules, Package } from "./modules.ts";
import { RubyNames } from "./ruby.ts";
import { type Defined, definitionsIn, isOwn, none, type Value } from "./values.ts";

const maxDepth = 10;
const maxNameLength = 120;
export const constructorNames = ["constructor", "__init__", "initialize"];

/** Looks a name up in a module, a class and what it inherits, or the surroundings of a file. */
export class Members {
  readonly #evaluator: Evaluator;
  readonly #modules: Modules;
  readonly #units: Units;
  readonly #javascript: JavaScriptNames;
  readonly #heirs: Heirs;

  constructor(units: Units, modules: Modules, evaluator: Evaluator) {
    [this.#evaluator, this.#modules, this.#units] = [evaluator, modules, units];
    this.#javascript = new JavaScriptNames(units, modules, evaluator);
    this.#heirs = new Heirs(units, evaluator);
  }

  get #ruby(): RubyNames {
    return this.#units.share(
      "Ruby's names",
      () => new RubyNames(this.#units.about("ruby").flatMap(codeOf), this.#evaluator),
    );
  }

  /** Go's methods stand outside of their type. */
  #additionsTo(type: Definition): readonly Definition[] {
    return (type.unit.language === "go" && this.#modules.packageOf(type.unit)?.methods?.get(type)) || [];
  }

  /** `owners` are all that one expression may stand for. */
  ofAny(owners: Value[], name: string): Value[] {
    const found = gather(owners, (owner) => this.of(owner, name));
    const ofHeirs = found.some(isOwn) ? none : this.#heirs.memberOf(owners, name);
    return ofHeirs.length > 0 ? [...ofHeirs, ...found] : found;
  }

  /** What a plugin has put there, where the source shows no such member. */
  decoration({ of, name }: Member): Expression | undefined {
    return this.#javascript.implicit.decoration(name, of);
  }

  of(value: Value, name: string, depth = 0): Value[] {
    if (depth > maxDepth) return none;
    if (value.kind === "external") {
      const added = this.#javascript.addedTo(value, name);
      if (added.length > 0) return added;
      return name === "default" || value.name.length > maxNameLength
        ? [value]
        : [{ kind: "external", name: `${value.name}.${name}`, origin: value.origin }];
    }
    if (value.kind === "collection") return name === "current" || name === "value" ? value.items() : none;
    if (value.kind === "package") return this.#ofPackage(value, name);
    if (value.kind !== "defined" && value.kind !== "instance") return none;
    return value.definition.kind === "file" ? this.#ofFile(value, name, depth) : this.#ofType(value, name, depth);
  }

  /** What a class, a type or a literal declares itself. */
  own(definition: Definition): [string, Expression][] {
    const added = this.#additionsTo(definition).map((method): [string, Expression] => [method.name ?? "", method]);
    return [...(definition.members ?? []), ...added];
  }

  /** A name that no scope of its file binds. */
  free(named: Name): Value[] {
    const { name, scope } = named;
    const { unit } = scope.within;
    if (unit.language === "ruby") return this.#ruby.find(named);
    if (unit.language === "javascript") return this.#javascript.find(named);
    const shared = this.#modules.packageOf(unit);
    for (const definition of unit.language === "java" ? classesAround(scope.within) : []) {
      const found = narrowed(named, this.of({ kind: "instance", definition }, name));
      if (found.some(({ kind }) => kind !== "external")) return found;
    }
    const found = shared ? this.#ofPackage(shared, name) : none;
    if (found.length > 0) return found;
    // A Go package's name need not be its folder's.
    const imported = unit.language === "go" ? unit.imports.map((one) => this.#modules.find(one)) : [];
    const meant = imported.find((module) => module?.kind === "package" && module.name === name);
    if (meant?.kind === "package") return [meant];
    const taken = this.#fromWildcards(unit, name, 0);
    return taken.length > 0 ? taken : [{ kind: "external", name }];
  }

  constructorsOf(value: Defined): Value[] {
    return (
      constructorNames
        .map((name) => this.of(value, name).filter(({ kind }) => kind === "defined"))
        .find((found) => found.length > 0) ?? none
    );
  }

  #ofPackage({ names, folder }: Package, name: string): Value[] {
    if (folder === undefined) return gather(names.get(name), (one) => this.#evaluator.referents(one));
    const module = this.#modules.python(posix.join(folder, name));
    return module ? [module.kind === "package" ? module : { kind: "defined", definition: module }] : none;
  }

  #ofFile(file: Defined, name: string, depth: number): Value[] {
    const { members, unit } = file.definition;
    const [own, whole] = [members?.get(name), members?.get(wholeExport)];
    // A Python package may take its own module from itself.
    const isOwnModule =
      own?.kind === "member" && own.of.kind === "import" && this.#modules.find(own.of) === file.definition;
    const found = own && !isOwnModule ? this.#evaluator.referents(own) : none;
    if (found.length > 0) return found;
    if (whole) {
      return name === "default"
        ? this.#evaluator.referents(whole)
        : gather(this.#evaluator.values(whole), (one) => this.of(one, name, depth + 1));
    }
    if (unit.language === "javascript") {
      return name === "default" ? [file] : this.#firstIn(this.#javascript.exportersOf(unit, name), name, depth);
    }
    const folder = unit.path.endsWith("__init__.py") ? posix.dirname(unit.path) : undefined;
    const inner = folder ? this.#ofPackage({ kind: "package", names: new Multimap(), folder }, name) : none;
    return inner.length > 0 ? inner : this.#fromWildcards(unit, name, depth);
  }

  #fromWildcards({ wildcards }: Unit, name: string, depth: number): Value[] {
    const modules = gather(wildcards, (one) => this.#evaluator.values(one)).filter(({ kind }) => kind !== "external");
    return this.#firstIn(modules, name, depth);
  }

  #ofType({ kind, definition, frame }: Defined, name: string, depth: number): Value[] {
    const isRubyClass = definition.unit.language === "ruby" && definition.kind === "class";
    const parts = isRubyClass ? this.#ruby.partsOf(definition) : [definition];
    const values = (expression: Expression | undefined) =>
      expression ? this.#evaluator.values(expression, frame) : none;
    const written: Expression[] = [];
    for (const { members } of parts) if (members?.has(name)) written.push(members.get(name) as Expression);
    for (const method of this.#additionsTo(definition)) if (method.name === name) written.push(method);
    const declared = gather(written, (one) => this.#evaluator.referents(one, frame));
    // A class and its instances may each have a member of one name.
    const fitting = declared.filter(
      (one) => one.kind !== "defined" || !one.definition.isStatic === (kind === "instance"),
    );
    const isOverloaded = definition.unit.language === "java" && name !== "constructor";
    if (declared.length > 0 && !isOverloaded) return fitting.length > 0 ? fitting : declared;
    if (definition.kind === "function") return none;
    const bases = gather(parts, ({ members, bases = [] }) => gather([members?.get("..."), ...bases], values));
    if (isOverloaded) return withInherited(declared, () => gather(bases, (base) => this.of(base, name, depth + 1)));
    const inherited = this.#firstIn(
      bases.map((base) => (definitionsIn([base], "class").length > 0 ? { ...(base as Defined), kind } : base)),
      name,
      depth,
    );
    return inherited.length > 0 ? inherited : values(definition.members?.get("[]"));
  }

  /** The project's own come before a library's, of which any name may be a member. */
  #firstIn(values: Value[], name: string, depth: number): Value[] {
    let external = none;
    for (const value of values) {
      if (!this.#evaluator.spend()) break;
      const found = this.of(value, name, depth + 1);
      if (found.some(({ kind }) => kind !== "external")) return found;
      if (external.length === 0) external = found;
    }
    return external;
  }
}
