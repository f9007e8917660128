import {
  type Call,
  type Definition,
  type Expression,
  enclosing,
  fileOf,
  receiverOf,
  type Unit,
  verbOf,
} from "../../facts.ts";
import { constantOf, wordsIn } from "../../read/ruby-macros.ts";
import type { Probe } from "../probe.ts";
import { anyMethod, command, httpMethod, joinPaths, program, route, type Surface } from "../surface.ts";
import { blocksAround, spanOf } from "./blocks.ts";
import { type Drawn, drawnIn } from "./rails-routes.ts";

const routesFile = /(^|\/)config\/routes(\/.*)?\.rb$/;
const rakeFile = /\.rake$|(^|\/)Rakefile$/;

const hasBlock = (call: Call) => call.arguments.at(-1)?.kind === "function";

/** The routes of Rails, Sinatra, Grape and WEBrick, and scripts, Rake's tasks and Thor's commands. */
export function rubySurfaces(units: Unit[], probe: Probe): (unit: Unit) => Surface[] {
  const mounts = new Map<Definition, string>();
  for (const unit of units.filter(({ path }) => path.endsWith(".ru"))) {
    const around = blocksAround(unit);
    for (const call of unit.calls.filter((one) => verbOf(one) === "run")) {
      const [given] = call.arguments;
      const prefix = joinPaths(...around(call).flatMap((block) => wordsIn(block.arguments[0])));
      for (const app of probe.definitions(given?.kind === "call" ? receiverOf(given) : given, "class"))
        mounts.set(app, prefix);
    }
  }

  function railsRoute({ call, method, path, controller, action = "" }: Drawn): Surface[] {
    const { unit } = call.within;
    const name = `.${constantOf(controller ?? "")}Controller`;
    const [owner] = probe.definitions({ kind: "name", name, scope: { within: fileOf(unit) }, at: 0 }, "class");
    if (!owner) return [route(method, path, unit, spanOf(call))];
    const lineage = probe.lineage(owner);
    const own = [...probe.methods(owner, action), ...probe.template(`${controller}/${action}`, owner.unit)];
    // `resources` draws all seven actions, whichever the controller has.
    const isInherited = probe
      .ancestors(owner)
      .some((one) => !/^(ActionController|ActiveSupport|Pundit|Pagy)\b/.test(one));
    if (own.length === 0 && verbOf(call).startsWith("resource") && !isInherited) return [];
    const filters = lineage
      .flatMap(({ decorators = [] }) => decorators)
      .filter(({ named }) =>
        named?.has("only")
          ? wordsIn(named.get("only")).includes(action)
          : !wordsIn(named?.get("except")).includes(action),
      )
      .flatMap((filter) => wordsIn(...filter.arguments).flatMap((one) => probe.methods(owner, one)));
    return [route(method, path, unit, spanOf(call), [...own, ...filters, ...lineage])];
  }

  function blockRoutes(unit: Unit): Surface[] {
    const around = blocksAround(unit);
    return unit.calls.filter(hasBlock).flatMap((call) => {
      const verb = verbOf(call);
      const isProc = verb === "mount_proc";
      if (
        !isProc &&
        (!httpMethod.test(verb) || receiverOf(call) || (call.within.name && call.within.kind === "function"))
      )
        return [];
      const owner = enclosing(call.within, "class");
      const groups = around(call).filter((block) => /^(namespace|resources?|group|route_param)$/.test(verbOf(block)));
      const words = groups.map(
        (block) => (verbOf(block) === "route_param" ? ":" : "") + (probe.text(block.arguments[0]) ?? ""),
      );
      const path = call.arguments.length > 1 ? probe.text(call.arguments[0]) : "";
      if (path === undefined || (groups.length === 0 && !path.startsWith("/"))) return [];
      // The class or the file has the filters.
      const filters: Expression[] = owner ? probe.lineage(owner) : [];
      const whole = joinPaths((owner && mounts.get(owner)) ?? "", ...words, path.replace(/\/\?$/, ""));
      return route(isProc ? anyMethod : verb, whole, unit, spanOf(call), owner ? filters : [fileOf(unit)]);
    });
  }

  function tasks(unit: Unit): Surface[] {
    const around = blocksAround(unit);
    return unit.calls
      .filter((call) => verbOf(call) === "task" && !receiverOf(call))
      .flatMap((call) => {
        const [name = [...(call.named?.keys() ?? [])][0]] = wordsIn(call.arguments[0]);
        const spaces = around(call).flatMap((block) =>
          verbOf(block) === "namespace" ? wordsIn(block.arguments[0]) : [],
        );
        return name ? command(`rake ${[...spaces, name].join(":")}`, unit, spanOf(call)) : [];
      });
  }

  function thorCommands(unit: Unit): Surface[] {
    return unit.calls
      .filter(
        (call) =>
          verbOf(call) === "desc" && call.within.kind === "class" && probe.ancestors(call.within).includes("Thor"),
      )
      .flatMap((call) => {
        const handler = unit.definitions.find(({ kind, start }) => kind === "function" && start > call.end);
        const name = wordsIn(call.arguments[0])[0]?.split(" ")[0];
        return handler && name ? command(name, unit, spanOf(call), [handler]) : [];
      });
  }

  return (unit) => {
    if (routesFile.test(unit.path)) return drawnIn(unit).flatMap(railsRoute);
    if (rakeFile.test(unit.path)) return tasks(unit);
    return [...blockRoutes(unit), ...thorCommands(unit), ...(unit.isProgram ? [program(unit.path, unit)] : [])];
  };
}
