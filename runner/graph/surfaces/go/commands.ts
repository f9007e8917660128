import { posix } from "node:path";
import { type Call, fileOf, receiverOf, spelling, type Unit, verbOf } from "../../facts.ts";
import { makersOf, type Probe } from "../probe.ts";
import { command, encloses, program, type Surface } from "../surface.ts";

const maxDepth = 8;

const isCommand = (call: Call) => /^(cobra|cli)\.(Command|App)$/.test(spelling(call.callee)) && !!call.named;

/** Main packages, and the commands of Cobra and urfave/cli. */
export function commandFinder(units: Unit[], probe: Probe): (unit: Unit) => Surface[] {
  const live = new Set(units);
  const parents = new Map<Call, Call | undefined>();
  for (const call of units.flatMap(({ calls }) => calls.filter((one) => verbOf(one) === "AddCommand"))) {
    const [parent] = makersOf(receiverOf(call), probe.evaluator);
    for (const child of call.arguments.flatMap((one) => makersOf(one, probe.evaluator))) parents.set(child, parent);
  }

  function lineageOf(call: Call | undefined, depth = 0): Call[] {
    if (!call || depth > maxDepth) return [];
    const around = () => call.within.unit.calls.find((other) => encloses(other, call) && isCommand(other));
    // A helper may add it, so the command that is made beside the call of its function comes last.
    const [site] = probe.evaluator.sites
      .get(call.within)
      .filter(({ within }) => within !== call.within && live.has(within.unit));
    const beside = () => site?.within.unit.calls.find((other) => other.within === site.within && isCommand(other));
    return [...lineageOf(parents.get(call) ?? around() ?? beside(), depth + 1), call];
  }

  return (unit) => {
    const main = unit.packageName === "main" && fileOf(unit).members?.get("main");
    const commands = unit.calls
      .filter((call) => isCommand(call) && ["Run", "RunE", "Action"].some((key) => call.named?.has(key)))
      .map((call) => {
        const lineage = lineageOf(call);
        const words = lineage.flatMap(
          ({ named }) => probe.text(named?.get("Use") ?? named?.get("Name"))?.split(" ")[0] ?? [],
        );
        const hooks = lineage.flatMap(({ named = [] }) =>
          [...named].filter(([key]) => /^Persistent|^Before$/.test(key)),
        );
        return command(
          words.join(" ") || unit.path,
          unit,
          call,
          hooks.map(([, hook]) => hook),
        );
      });
    const folder = posix.dirname(unit.path);
    return main ? [program(folder === "." ? unit.path : folder, unit, [main]), ...commands] : commands;
  };
}
