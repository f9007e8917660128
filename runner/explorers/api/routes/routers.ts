import { methods } from "../route.ts";
import type { Code, Declaration } from "./code.ts";
import { maxDeclarations } from "./code.ts";
import { Mounts } from "./mounts.ts";
import { pathIn } from "./names.ts";
import { argumentsAt, blockAt, literalsIn, routerBefore } from "./syntax.ts";
import { methodsIn, viewMethods } from "./views.ts";

const call =
  /(?:(@)?\b(\w+)|\))\s{0,40}\.(get|post|put|patch|delete|del|all|any|route|api_route|handle|handlefunc|add_url_rule|add_resource)(?:<[^()]{0,300}>)?\(/gi;
/** They send requests or look things up, with calls that read like a router's. */
const notRouters = /^(axios|\w*client|requests?|httpx|session|superagent|cy|page|ky|got|cache|\w*map|headers)$/i;
const maxCallsInFile = 500;

interface Found {
  path: string;
  handlers: [method: string, handler: string][];
}

/** Routes that are declared by a call or a decorator: Express, Fastify, Hono, Koa, Flask, FastAPI and Go's routers. */
export function routerRoutes(code: Code): Declaration[] {
  const mounts = new Mounts(code);
  const declarations: Declaration[] = [];
  for (const [file, text] of code.files) {
    // Each is held against every mount.
    if (declarations.length >= maxDeclarations) break;
    let chain = { router: "", path: undefined as string | undefined, end: 0 };
    for (const match of [...text.matchAll(call)].slice(0, maxCallsInFile)) {
      const { 0: found, 1: decorator, 2: receiver, 3: name = "", index: at } = match;
      const { parts, end } = argumentsAt(text, at + found.length - 1);
      const follows = !receiver && at + 1 === chain.end;
      const router = receiver ?? (follows ? chain.router : routerBefore(text, at));
      const written = pathIn(code, parts[0]?.replace(/^path=/, ""), file);
      const path = written ?? (follows ? chain.path : undefined);
      const verb = name.toUpperCase();
      if (path !== undefined) chain = { router, path, end };
      if (notRouters.test(router)) continue;

      const rest = parts.slice(written === undefined ? 0 : 1).join(", ");
      const handler = decorator ? blockAt(text, at) : rest;
      const trailer = /^\.Methods\([^)]*\)/.exec(text.slice(end, end + 200))?.[0] ?? "";
      const route =
        path === undefined
          ? verb === "ROUTE" && fromOptions(rest)
          : handler !== "" && fromCall({ verb, path, handler, options: rest + trailer, file }, code);
      const resource = verb === "ADD_RESOURCE" && literalsIn(rest).map((one) => fromView(one, rest, file, code));
      for (const { path: own, handlers } of resource || (route ? [route] : [])) {
        for (const prefix of mounts.prefixesOf({ file, router, at })) {
          const whole = own === "/" && prefix && !file.endsWith(".py") ? prefix : prefix + own;
          declarations.push(...handlers.map(([method, handler]) => ({ method, path: whole, file, handler })));
        }
      }
    }
  }
  return declarations;
}

interface Call {
  verb: string;
  path: string;
  handler: string;
  options: string;
  file: string;
}

function fromCall({ verb, path, handler, options, file }: Call, code: Code): Found | undefined {
  const [, inPattern, address = path] = /^([A-Z]+) +(\/.*)$/.exec(path) ?? [];
  if (!/^(\/|$)/.test(address)) return undefined;
  const method = inPattern ?? (verb === "DEL" ? "DELETE" : verb);
  if (methods.includes(method)) return { path: address, handlers: [[method, handler]] };
  // Hono's `route` and chi's `Route` mount a router.
  if (verb === "ROUTE" && !file.endsWith(".py")) return undefined;
  const listed = methodsIn(/\bmethods ?[=(][^\])]*/i.exec(options)?.[0].toUpperCase() ?? "");
  if (listed.length > 0) return { path: address, handlers: listed.map((one) => [one, handler]) };
  const view = fromView(address, handler, file, code);
  // In net/http, a pattern that ends in a slash stands for all that is under it.
  return file.endsWith(".go") && /.\/$/.test(address) ? { ...view, path: `${address}{id}` } : view;
}

function fromView(path: string, view: string, file: string, code: Code): Found {
  return { path, handlers: viewMethods(code.withCallees(view, file, 1)) };
}

/** `route({ method, url, handler })`, as in Fastify and hapi. */
function fromOptions(options: string): Found | undefined {
  const path = /\b(?:url|path): ?["'`](\/[^"'`]*)/.exec(options)?.[1];
  const listed = methodsIn(/\bmethod: ?(\[[^\]]*|\S+)/.exec(options)?.[0].toUpperCase() ?? "");
  return path === undefined ? undefined : { path, handlers: listed.map((method) => [method, options]) };
}
