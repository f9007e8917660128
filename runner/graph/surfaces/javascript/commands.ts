import {
  type Call,
  type Expression,
  fileOf,
  literalOf,
  optionOf,
  receiverOf,
  type Span,
  type Unit,
  verbOf,
} from "../../facts.ts";
import type { Evaluator } from "../../resolve/evaluator.ts";
import type { NodeModules } from "../../resolve/node-modules.ts";
import { encloses, type Surface } from "../surface.ts";
import { wholeOf } from "./routed-file.ts";

const top: Span = { start: 0, end: 0 };
const maxDepth = 40;

/** `add` for `add <title> [tags...]`. */
const wordsOf = (usage: Expression | undefined): string[] => {
  const written = literalOf(usage?.kind === "list" ? usage.items[0] : usage) ?? "";
  return /^[a-z][\w:. -]*/i.exec(written)?.[0].trim().split(/ +/) ?? [];
};

/** A package's programs and scripts with a shebang, and the subcommands of Commander, yargs, cac, citty and oclif. */
export function commandFinder(evaluator: Evaluator, modules: NodeModules): (unit: Unit) => Surface[] {
  const programs = modules.programs();

  /** The names of the commands that a chain of calls has gone down to. */
  function pathOf(expression: Expression | undefined, depth = 0): string[] {
    if (!expression || depth > maxDepth) return [];
    if (expression.kind !== "call") {
      const made = evaluator.values(expression).find((value) => value.kind === "external");
      return pathOf(made?.origin, depth + 1);
    }
    const isNamed = /^(command|name|Command|createCommand)$/.test(verbOf(expression));
    return [...pathOf(receiverOf(expression), depth + 1), ...(isNamed ? wordsOf(expression.arguments[0]) : [])];
  }

  return (unit) => {
    const { root, dependencies } = modules.packageAround(unit.path);
    const [program, rival] = programs.filter(([, path]) => modules.packageAround(path).root === root);
    const owner = rival ? undefined : program?.[0];
    const command = (words: string[], { start, end }: Span, handlers?: Expression[]): Surface[] => {
      const name = (owner && words[0] !== owner ? [owner, ...words] : words).join(" ");
      return name ? [{ kind: "command", name, unit, start, end, handlers }] : [];
    };
    const argumentsOf = ({ opens, end }: Call) => ({ start: opens, end });

    const names = programs.flatMap(([name, main]) => (main === unit.path ? name : []));
    const own = (names.length === 0 && unit.isProgram ? [unit.path] : names).map(
      (name): Surface => ({ kind: "command", name, unit, ...top, handlers: [fileOf(unit)] }),
    );
    const usesParser = [
      "commander",
      "@commander-js/extra-typings",
      "cac",
      "sade",
      "yargs",
      "citty",
      "@oclif/core",
    ].some((name) => dependencies.has(name) || unit.imports.some(({ module }) => module === name));
    if (!usesParser) return own;

    const actions = unit.calls
      .filter((call) => verbOf(call) === "action" && call.arguments.length === 1)
      .flatMap((call) => {
        // Its options are declared earlier in the same chain.
        const isFirst = !unit.calls.some(
          (other) => verbOf(other) === "action" && other.start === call.start && other.end < call.end,
        );
        const path = pathOf(call);
        return command(isFirst ? path : path.slice(-1), isFirst ? call : argumentsOf(call));
      });
    const withHandlers = unit.calls.filter((call) => verbOf(call) === "command" && call.arguments.length > 2);
    const listed = withHandlers.flatMap((call) => {
      const outer = withHandlers.filter((other) => encloses(argumentsOf(other), call)).reverse();
      return command(
        [...outer, call].flatMap((one) => wordsOf(one.arguments[0])),
        argumentsOf(call),
      );
    });
    const described = unit.definitions.flatMap(({ members, start, end }) => {
      const [usage, handler] = [members?.get("command"), members?.get("handler")];
      const [written] = usage
        ? evaluator.values(usage).flatMap((value) => (value.kind === "string" ? value.text : []))
        : [];
      return written && handler ? command(wordsOf(written), { start, end }, [handler]) : [];
    });
    const defined = unit.calls.flatMap((call) => {
      const meta = verbOf(call) === "defineCommand" ? optionOf(call, "meta") : undefined;
      return meta?.kind === "object"
        ? command(wordsOf(meta.members?.get("name")), argumentsOf(call), [call.arguments[0] ?? meta])
        : [];
    });
    const byFile =
      dependencies.has("@oclif/core") &&
      /^src\/commands\/(.*?)(\/index)?\.[jt]s$/.exec(unit.path.slice(root.length))?.[1];
    return [
      ...own,
      ...actions,
      ...listed,
      ...described,
      ...defined,
      ...(byFile ? command(byFile.split("/"), top, wholeOf(unit)) : []),
    ];
  };
}
