import { type Call, type Definition, fileOf, literalOf, receiverOf, type Unit, verbOf } from "../../facts.ts";
import { Multimap } from "../../multimap.ts";
import { chainBefore, makersOf, type Probe } from "../probe.ts";
import { command, program, type Surface } from "../surface.ts";

const maxDepth = 8;

/** A function with `@group`, or the call that made a Typer app. */
type Group = Definition | Call;

const declarationOf = ({ decorators }: Definition) =>
  decorators?.find((call) => /^(command|group)$/.test(verbOf(call)));
const nameIn = (call: Call | undefined, index = 0) => literalOf(call?.named?.get("name") ?? call?.arguments[index]);

/** Scripts, and the commands of Click, Typer, argparse and Django's manage.py. */
export function commandFinder(units: Unit[], probe: Probe): (unit: Unit) => Surface[] {
  const { evaluator } = probe;
  const groupsIn = (call: Call, expression = receiverOf(call)): Group[] => [
    ...probe.definitions(expression, "function"),
    ...makersOf(expression, evaluator),
  ];
  const additions = new Multimap<Group, Call>();
  for (const call of units.flatMap(({ calls }) => calls.filter((one) => /^add_(command|typer)$/.test(verbOf(one))))) {
    for (const child of groupsIn(call, call.arguments[0])) additions.add(child, call);
  }

  /** The words after the program's name. */
  function wordsOf(group: Group | undefined, depth = 0): string[] {
    if (!group || depth > maxDepth) return [];
    const [addition] = additions.get(group);
    const declaration = group.kind === "call" ? undefined : declarationOf(group);
    const [parent] = [addition, declaration].flatMap((call) => (call ? groupsIn(call) : []));
    if (!parent) return [];
    const own = group.kind === "call" ? nameIn(group) : (nameIn(declaration) ?? group.name?.replaceAll("_", "-"));
    return [...wordsOf(parent, depth + 1), nameIn(addition, 1) ?? own ?? ""].filter(Boolean);
  }

  function decorated(unit: Unit): Surface[] {
    return unit.definitions.flatMap((handler) => {
      const declaration = declarationOf(handler);
      if (!declaration || (verbOf(declaration) === "group" && wordsOf(handler).length === 0)) return [];
      const name = wordsOf(handler).join(" ") || (nameIn(declaration) ?? handler.name ?? "");
      // A group's function runs before each of its commands.
      return command(name, unit, declaration, [handler, ...probe.definitions(receiverOf(declaration), "function")]);
    });
  }

  function parsed(unit: Unit): Surface[] {
    const isParser = (call: Call) => verbOf(call) === "add_parser";
    const defaults = unit.calls.filter((call) => verbOf(call) === "set_defaults");
    return unit.calls.filter(isParser).map((call) => {
      const words = [call, ...chainBefore(call, evaluator)].filter(isParser).map((one) => nameIn(one));
      const after = unit.calls.find((other) => isParser(other) && other.start > call.start)?.start ?? Infinity;
      // One variable may be used for each parser in turn.
      const isOwn = (other: Call) => {
        const makers = makersOf(receiverOf(other), evaluator);
        return makers.includes(call) && (makers.length === 1 || (call.start <= other.start && other.start < after));
      };
      const handlers = defaults.filter(isOwn).flatMap(({ named }) => [...(named?.values() ?? [])]);
      // With no function of its own, the script compares the name itself.
      return command(words.reverse().join(" "), unit, call, handlers.length > 0 ? handlers : [fileOf(unit)]);
    });
  }

  const installed = probe.modules.pythonPrograms();
  return (unit) => {
    const managed = /(?:^|\/)management\/commands\/([a-z]\w*)\.py$/.exec(unit.path)?.[1];
    const main = fileOf(unit).members?.get("Command");
    return [
      ...(unit.isProgram || unit.path.endsWith("__main__.py") ? [program(unit.path, unit)] : []),
      ...(managed && main ? [program(`manage.py ${managed}`, unit, [main])] : []),
      ...installed.flatMap(({ name, file, entry }) => (file === fileOf(unit) ? program(name, unit, [entry]) : [])),
      ...decorated(unit),
      ...parsed(unit),
    ];
  };
}
