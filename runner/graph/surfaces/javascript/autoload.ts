import { posix } from "node:path";
import { type Call, type Definition, fileOf, literalOf, memberOf, optionOf, type Unit, unknown } from "../../facts.ts";
import type { Evaluator } from "../../resolve/evaluator.ts";
import { Texts } from "../../resolve/texts.ts";
import { definitionsIn } from "../../resolve/values.ts";
import { joinPaths } from "../surface.ts";

/** The plugins that `register(autoload, { dir: join(__dirname, "routes") })` mounts, each at the path of its folder. */
export function autoloaded(
  call: Call,
  scriptsUnder: (folder: string) => Unit[],
  evaluator: Evaluator,
): { child: Definition; prefix: string }[] {
  const dir = optionOf(call, "dir");
  if (dir?.kind !== "call") return [];
  const plugin = evaluator.values(call.arguments[0] ?? unknown);
  if (!plugin.some((value) => value.kind === "external" && /fastify.autoload/.test(value.name))) return [];
  const folder = posix.join(
    posix.dirname(call.within.unit.path),
    ...dir.arguments.flatMap((one) => literalOf(one) ?? []),
    "/",
  );
  const prefix = new Texts(evaluator).whole(memberOf(optionOf(call, "options") ?? unknown, "prefix")) ?? "";
  return scriptsUnder(folder).flatMap((unit) => {
    const inner = posix.dirname(`/${unit.path.slice(folder.length)}`).replaceAll("/_", "/:");
    const exported = evaluator.values(memberOf(fileOf(unit), "default"));
    return definitionsIn(exported, "function").map((child) => ({ child, prefix: joinPaths(prefix, inner) }));
  });
}
