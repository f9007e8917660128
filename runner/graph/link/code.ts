import {
  type Call,
  codeOf,
  type Definition,
  type Expression,
  fileOf,
  literalOf,
  receiverOf,
  type Unit,
  unknown,
  verbOf,
} from "../facts.ts";
import { dialectOf } from "../read/dialects.ts";
import { type Override, overridesIn } from "../resolve/dispatch.ts";
import type { Evaluator } from "../resolve/evaluator.ts";
import { overloadsFor } from "../resolve/java.ts";
import type { Modules } from "../resolve/modules.ts";
import { definitionsIn, namedBy } from "../resolve/values.ts";
import type { Layout, Sketches } from "./layout.ts";
import type { Ref, Units } from "./units.ts";

export const joinKinds = ["call", "use", "load"] as const;

/** A file's nodes, and what its code leads to. */
export interface FileCode {
  nodes: Sketches;
  /** For each: its place in `joinKinds`, the index of the node that it starts from, its target, and its line. */
  joins: number[];
  overrides: [declared: Ref, implementation: Ref][];
  /** The indexes of the files that it imports. */
  imports: number[];
}

const rendering = /^(render|render_template|TemplateResponse|ExecuteTemplate|HTML|sendFile|erb|view)$/;

export const overrideRefs = (overrides: Override[], units: Units): FileCode["overrides"] =>
  overrides.map(([declared, implementation]) => [units.refOf(declared), units.refOf(implementation)]);

export function linkCode(file: Unit, layout: Layout, units: Units, modules: Modules, evaluator: Evaluator): FileCode {
  const joins: number[] = [];
  const imports: number[] = [];

  function join(kind: (typeof joinKinds)[number], at: number, targets: Definition[]): void {
    if (targets.length === 0) return;
    const [owners, line] = [layout.ownersAt(at), layout.lineAt(at)];
    for (const target of targets) {
      for (const from of owners) joins.push(joinKinds.indexOf(kind), from, units.refOf(target), line);
    }
  }

  /** The variables on the way to a member: `rates` in `rates.vat.toFixed()`. */
  function holdersIn(expression: Expression | undefined): Definition[] {
    if (expression?.kind !== "name" && expression?.kind !== "member") return [];
    const found = definitionsIn(evaluator.referents(expression), "variable", "object", "function");
    const own = found.filter(
      ({ kind, isGetter, unit }) => kind !== "function" || isGetter || unit.language === "javascript",
    );
    return expression.kind === "member" ? [...own, ...holdersIn(expression.of)] : own;
  }

  function templatesOf({ arguments: listed, named, within }: Call): Definition[] {
    const given = [...listed, ...["partial", "template", "action", "template_name"].map((key) => named?.get(key))];
    const isTemplate = (path: string) => dialectOf(path)?.markup === "template";
    const found = given.map((one) => modules.named(literalOf(one) ?? "/", within.unit, isTemplate));
    return found.flatMap((unit) => (unit ? fileOf(unit) : []));
  }

  for (const code of codeOf(file)) {
    for (const call of code.calls) {
      const at = call.callee.kind === "member" && call.callee.at ? call.callee.at : call.start;
      const isIndirect = /^(call|apply)$/.test(verbOf(call)) && code.language === "javascript";
      const callees = [
        ...evaluator.callees(call),
        ...(isIndirect ? evaluator.values(receiverOf(call) ?? unknown) : []),
      ];
      const functions = definitionsIn(overloadsFor(call, evaluator.functions(callees), evaluator), "function");
      const holders = definitionsIn(evaluator.referents(call.callee), "variable");
      join("call", at, [...functions, ...holders, ...definitionsIn(callees, "class")]);
      if (rendering.test(verbOf(call))) join("load", at, templatesOf(call));
      if (!isIndirect) join("use", call.start, holdersIn(receiverOf(call)));
    }
    for (const reference of code.references) {
      const inner = reference.kind === "member" ? holdersIn(reference.of) : [];
      const named = evaluator.referents(reference);
      const components = definitionsIn(named, "file").filter(({ unit }) => dialectOf(unit.path)?.markup);
      join("use", reference.at, [...namedBy(named), ...components, ...inner]);
    }
    for (const imported of code.imports) {
      const module = modules.find(imported);
      if (module?.kind !== "file") continue;
      join("load", imported.start, [module]);
      if (code === file) imports.push(units.indexOf(module.unit));
    }
  }
  return { nodes: layout.sketches, joins, overrides: overrideRefs(overridesIn(file, evaluator), units), imports };
}
