import { posix } from "node:path";
import { underscore } from "inflection";
import { kindOf } from "../../reach/change/file-kind.ts";
import {
  type Definition,
  type Expression,
  enclosing,
  fileOf,
  instanceOf,
  memberOf,
  type Name,
  type Unit,
} from "../facts.ts";
import { Multimap } from "../multimap.ts";
import { constantOf } from "../read/ruby-macros.ts";
import type { Evaluator } from "./evaluator.ts";
import { classesAround } from "./java.ts";
import { foldersAbove } from "./node-modules.ts";
import { isOwn, none, type Value } from "./values.ts";

const isConstant = (name: string) => /^\.?\p{Lu}/u.test(name);

/** Such as `.Admin.UsersController`. */
function fullNameOf(definition: Definition | undefined): string {
  const owner = enclosing(definition, "class");
  if (!owner) return "";
  return owner.name?.startsWith(".") ? owner.name : `${fullNameOf(owner.parent)}.${owner.name}`;
}

/** Ruby's files share their names without imports, as autoloading has it. Each app, marked by a config.ru, has its own. */
export class RubyNames {
  readonly #evaluator: Evaluator;
  readonly #apps = new Map<Unit, string>();
  /** By app and full name. A class may be opened in many places. */
  readonly #named = new Multimap<string, Expression>();
  /** The modules of helpers that have a method, by app and the method's name. */
  readonly #helpers = new Multimap<string, Definition>();
  readonly #parts = new Map<Definition, Definition[]>();

  constructor(all: Unit[], evaluator: Evaluator) {
    this.#evaluator = evaluator;
    const units = all.filter(({ language }) => language === "ruby");
    const roots = new Set(units.flatMap(({ path }) => (path.endsWith("config.ru") ? posix.dirname(path) : [])));
    for (const unit of units) {
      const app = foldersAbove(unit.path).find((folder) => roots.has(folder)) ?? ".";
      this.#apps.set(unit, app);
      for (const owner of unit.definitions.filter(({ kind }) => kind === "class" || kind === "file")) {
        const key = `${app} ${fullNameOf(owner)}`;
        if (owner.kind === "class") this.#named.add(key, owner);
        const sharesMethods = owner.kind === "file" && kindOf(unit.path) !== "inert";
        for (const [name, value] of owner.members ?? []) {
          if (/(^|\/)helpers\//.test(unit.path)) this.#helpers.add(`${app} ${name}`, owner);
          if (sharesMethods || isConstant(name)) this.#named.add(`${key}.${name}`, value);
        }
      }
    }
  }

  /** Each place where a class is opened. */
  partsOf(definition: Definition): Definition[] {
    const parts =
      this.#parts.get(definition) ??
      this.#lookUp(fullNameOf(definition), definition.unit).filter((one): one is Definition => one.kind === "class");
    this.#parts.set(definition, parts);
    return parts;
  }

  /** A constant, or a method that is called on no receiver. */
  find(name: Name): Value[] {
    const found = isConstant(name.name) ? this.#constant(name) : this.#method(name);
    return found.length > 0 ? found : [{ kind: "external", name: name.name }];
  }

  #lookUp(fullName: string, from: Unit): readonly Expression[] {
    const own = this.#named.get(`${this.#apps.get(from)} ${fullName}`);
    return own.length > 0 ? own : this.#named.get(`. ${fullName}`);
  }

  #constant(named: Name): Value[] {
    const { name, scope } = named;
    const nesting = classesAround(scope.within);
    const tried = name.startsWith(".") ? [name] : [...nesting, undefined].map((one) => `${fullNameOf(one)}.${name}`);
    const found = tried.map((one) => this.#lookUp(one, scope.within.unit)).find(({ length }) => length > 0);
    const [, outer, last = name] = /^(.+)\.(\w+)$/.exec(name) ?? [];
    const home = found?.find((one) => one.kind === "class" && one.unit.path.endsWith(`/${underscore(last)}.rb`));
    if (found?.[0]) return this.#evaluator.referents(home ?? found[0]);
    const heir = outer ? { ...named, name: outer } : nesting[0];
    return heir ? this.#evaluator.referents(memberOf(heir, last)).filter(isOwn) : none;
  }

  /** A view has the instance variables and the methods of its folder's controller, and those of every helper. */
  #ofView(name: string, view: Unit): Value[] {
    const folder = constantOf(/(?:^|\/)views\/(.*)\//.exec(view.path)?.[1] ?? "");
    const classes = (fullName: string) => this.#lookUp(fullName, view).filter(({ kind }) => kind === "class");
    const [controller] = [`.${folder}Controller`, `.${folder}`, ".ApplicationController"].flatMap(classes);
    const owners = [...this.#helpers.get(`${this.#apps.get(view)} ${name}`), ...(controller ? [controller] : [])];
    const found = owners.map((owner) => this.#evaluator.referents(memberOf(instanceOf(owner), name)).filter(isOwn));
    return (
      found.find(({ length }) => length > 0) ??
      this.#lookUp(`.${name}`, view).flatMap((one) => this.#evaluator.referents(one))
    );
  }

  #method({ name, scope: { within } }: Name): Value[] {
    const definition = enclosing(within, "class");
    let method: Definition | undefined = within;
    while (method?.kind === "function" && !method.name) method = method.parent;
    const kind = within === definition || method?.isStatic ? "defined" : "instance";
    const own = definition ? this.#evaluator.members.of({ kind, definition }, name) : none;
    if (own.some(isOwn)) return own;
    const local = fileOf(within.unit).members?.get(name);
    if (!local && within.unit.path.endsWith(".erb")) return this.#ofView(name, within.unit);
    // A library's base class is likelier to have the method than some other file's top level.
    const shared = local
      ? [local]
      : own.length > 0 && !own.some(isOfSinatra)
        ? []
        : this.#lookUp(`.${name}`, within.unit);
    return shared.flatMap((one) => this.#evaluator.referents(one));
  }
}

const isOfSinatra = (value: Value) => value.kind === "external" && value.name.startsWith("Sinatra");
