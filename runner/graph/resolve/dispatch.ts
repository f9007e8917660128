import type { Definition, Unit } from "../facts.ts";
import { Multimap } from "../multimap.ts";
import type { Evaluator } from "./evaluator.ts";
import { hasSameSignature } from "./java.ts";
import { constructorNames } from "./members.ts";
import { definitionsIn } from "./values.ts";

export type Override = [declared: Definition, implementation: Definition];

/** The methods of a file's classes and literals that stand in for those of a base or an interface. */
export function overridesIn(unit: Unit, evaluator: Evaluator): Override[] {
  return unit.definitions.flatMap((owner) => {
    if (!owner.bases?.length || !owner.members || owner.kind === "function") return [];
    const methods = [...owner.members].flatMap(([name, member]) =>
      constructorNames.includes(name) || member.kind === "text"
        ? []
        : definitionsIn(evaluator.referents(member), "function").map((method) => ({ name, method })),
    );
    const bases = methods.length > 0 ? evaluator.values({ kind: "bases", of: owner }) : [];
    return methods.flatMap(({ name, method }) =>
      bases
        .flatMap((base) => definitionsIn(evaluator.members.of(base, name), "function", "variable"))
        .filter((declared) => declared !== method && (!declared.isStatic || /^(python|ruby)$/.test(unit.language)))
        .filter(
          (declared) =>
            unit.language !== "java" || (declared.kind === "function" && hasSameSignature(declared, method)),
        )
        .map((declared): Override => [declared, method]),
    );
  });
}

/** In Go, a type implements each interface whose methods it has. */
export function structuralOverrides(units: Unit[], evaluator: Evaluator): Override[] {
  const types = units.flatMap(({ language, definitions }) => (language === "go" ? definitions : []));
  const owners = new Multimap<string, Definition>();
  for (const type of types.filter(({ kind }) => kind === "class")) {
    for (const [name] of evaluator.members.own(type)) owners.add(name, type);
  }
  return types.flatMap(({ kind, members }) => {
    const wanted =
      kind === "type" ? [...(members?.values() ?? [])].filter((one): one is Definition => one.kind === "function") : [];
    return [...new Set(wanted.flatMap(({ name = "" }) => owners.get(name)))].flatMap((definition) => {
      const pairs = wanted.flatMap((declared) =>
        definitionsIn(evaluator.members.of({ kind: "instance", definition }, declared.name ?? ""), "function")
          .filter(({ parameters, isAbstract }) => !isAbstract && parameters?.length === declared.parameters?.length)
          .slice(0, 1)
          .map((method): Override => [declared, method]),
      );
      return pairs.length === wanted.length ? pairs : [];
    });
  });
}
