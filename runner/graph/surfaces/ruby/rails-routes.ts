import { pluralize, singularize } from "inflection";
import { type Call, literalOf, receiverOf, type Unit, verbOf } from "../../facts.ts";
import { wordsIn } from "../../read/ruby-macros.ts";
import { methodsIn } from "../routers.ts";
import { anyMethod, httpMethod, joinPaths } from "../surface.ts";
import { blocksAround } from "./blocks.ts";

/** One line of what `rails routes` prints. A redirect has no controller. */
export interface Drawn {
  call: Call;
  method: string;
  path: string;
  /** Such as `admin/users`. */
  controller?: string;
  action?: string;
}

/** What the blocks around a route have set. */
interface Context {
  path: string;
  module: string;
  controller?: string;
  /** Of the resource whose block this is. */
  resource?: { collection: string; member: string };
  /** Where the members of shallow resources stand. */
  base: string;
  isShallow?: boolean;
}

const actions: [action: string, method: string, on: "collection" | "member", suffix: string][] = [
  ["index", "GET", "collection", ""],
  ["create", "POST", "collection", ""],
  ["new", "GET", "collection", "new"],
  ["show", "GET", "member", ""],
  ["edit", "GET", "member", "edit"],
  ["update", "PATCH", "member", ""],
  ["update", "PUT", "member", ""],
  ["destroy", "DELETE", "member", ""],
];
const maxConcerns = 4;

const option = (call: Call, key: string) => literalOf(call.named?.get(key));
const inModule = (module: string, name = "") => (name.startsWith("/") ? name : joinPaths(module, name)).slice(1);

function enter(outer: Context, call: Call, name = wordsIn(call.arguments[0])[0] ?? ""): Context {
  const verb = verbOf(call);
  const isShallow = outer.isShallow || verb === "shallow" || option(call, "shallow") === "true";
  const module = joinPaths(outer.module, option(call, "module") ?? (verb === "namespace" ? name : ""));
  const controller = option(call, "controller") ?? (verb === "controller" ? name : outer.controller);
  const segment = option(call, "path") ?? name;
  if (verb === "member" || verb === "collection") return { ...outer, path: outer.resource?.[verb] ?? outer.path };
  if (verb === "namespace" || verb === "scope") {
    const [path, base] = [joinPaths(outer.path, segment), joinPaths(outer.base, segment)];
    return { ...outer, path, base, module, controller, isShallow };
  }
  if (verb !== "resources" && verb !== "resource") return { ...outer, controller, isShallow };
  const collection = joinPaths(outer.path, segment);
  const own = {
    module,
    isShallow,
    base: outer.base,
    controller: option(call, "controller") ?? (verb === "resource" ? pluralize(name) : name),
  };
  if (verb === "resource") return { ...own, path: collection, resource: { collection, member: collection } };
  const [stem, param] = [isShallow ? joinPaths(outer.base, segment) : collection, option(call, "param") ?? "id"];
  return {
    ...own,
    path: `${stem}/:${singularize(name)}_${param}`,
    resource: { collection, member: `${stem}/:${param}` },
  };
}

function resourceRoutes(call: Call, outer: Context): Drawn[] {
  const [only, except] = [call.named?.get("only"), wordsIn(call.named?.get("except"))];
  const wanted = actions.filter(
    ([action]) =>
      (only ? wordsIn(only).includes(action) : !except.includes(action)) &&
      (action !== "index" || verbOf(call) === "resources"),
  );
  return wordsIn(...call.arguments).flatMap((name) => {
    const { resource, module, controller } = enter(outer, call, name);
    return wanted.map(([action, method, on, suffix]) => ({
      call,
      method,
      path: joinPaths(resource?.[on] ?? "", suffix),
      controller: inModule(module, controller),
      action,
    }));
  });
}

function singleRoutes(call: Call, context: Context): Drawn[] {
  const verb = verbOf(call);
  const [first] = wordsIn(call.arguments[0]);
  // `get "/about" => "pages#about"`
  const [key, value] = call.arguments.length === 0 && verb !== "root" ? ([...(call.named ?? [])][0] ?? []) : [];
  const written = verb === "root" ? "" : (first ?? key);
  if (written === undefined) return [];
  const target = call.named?.get("to") ?? value ?? (verb === "root" ? call.arguments[0] : undefined);
  const words = written
    .replace(/\(.*\)/, "")
    .split("/")
    .filter((word) => /^[\w-]+$/.test(word));
  const to = (
    target
      ? literalOf(target)
      : `${context.controller && words.length < 2 ? "" : words.slice(0, -1).join("/")}#${words.at(-1)}`
  )?.replaceAll("-", "_");
  const [, named, action] = /^(?:(.*)#)?(\w+)$/.exec(to ?? "") ?? [];
  const controller = option(call, "controller") ?? (named || context.controller);
  const on = option(call, "on");
  const path = joinPaths(
    (on === "member" || on === "collection") && context.resource ? context.resource[on] : context.path,
    option(call, "path") ?? written,
  );
  const listed = verb === "match" ? methodsIn(call.named?.get("via")) : [verb === "root" ? "GET" : verb];
  return (listed.length > 0 ? listed : [anyMethod]).map((method) => ({
    call,
    method,
    path,
    controller: to && controller && inModule(context.module, controller),
    action: option(call, "action") ?? action,
  }));
}

/** `/posts(/:page)(.:format)` is `/posts` and `/posts/:page`. */
function withOptionalParts(drawn: Drawn): Drawn[] {
  const path = drawn.path.replace(/\(\.:format\)/, "");
  return [...new Set([path.replace(/\((?:[^()]|\([^()]*\))*\)/g, ""), path.replace(/[()]/g, "")])].map((one) => ({
    ...drawn,
    path: one,
  }));
}

/** What a config/routes.rb declares. */
export function drawnIn(unit: Unit): Drawn[] {
  const around = blocksAround(unit);
  const calls = unit.calls.filter((call) => !receiverOf(call));
  const concernOf = (call: Call) => wordsIn(around(call).findLast((one) => verbOf(one) === "concern")?.arguments[0])[0];

  function draw(concern: string | undefined, start: Context, depth: number): Drawn[] {
    return calls
      .filter((call) => concernOf(call) === concern)
      .flatMap((call) => {
        const [verb, context] = [verbOf(call), around(call).reduce((outer, block) => enter(outer, block), start)];
        const concerns =
          depth < maxConcerns
            ? wordsIn(call.named?.get("concerns"), ...(verb === "concerns" ? call.arguments : []))
            : [];
        const shared = concerns.flatMap((name) => draw(name, enter(context, call), depth + 1));
        if (verb === "resources" || verb === "resource") return [...resourceRoutes(call, context), ...shared];
        return httpMethod.test(verb) || verb === "match" || verb === "root" ? singleRoutes(call, context) : shared;
      });
  }
  return draw(undefined, { path: "", module: "", base: "" }, 0).flatMap(withOptionalParts);
}
