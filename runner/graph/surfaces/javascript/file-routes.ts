import { posix } from "node:path";
import { anyMethod, type Surface } from "../surface.ts";
import type { RoutedFile } from "./routed-file.ts";

/** `root` is the package's folder, empty or with a last slash, and `path` is the file's from there. */
type Convention = (file: RoutedFile, root: string, path: string) => Surface[];

/** Groups and slots are no part of an address. */
const withoutGroups = (folder: string) => folder.replace(/(?<=^|\/)\([^/]*\)(?=\/|$)/g, "");
const withoutIndex = (path: string) => path.replace(/(?<=^|\/)index(?=\/|$)/g, "");

const next: Convention = (file, root, path) => {
  const [, src = "", router, rest = ""] = /^(src\/)?(app|pages)\/(.*)\.[jt]sx?$/.exec(path) ?? [];
  if (!router) return [];
  const middleware = file.wholes([`${root}${src}middleware`, `${root}${src}proxy`]);
  if (router === "pages") {
    if (!file.exports("default") || /^_(app|document|error)$/.test(rest)) return [];
    if (/^api(\/|$)/.test(rest)) return [file.route(anyMethod, withoutIndex(rest), "default", middleware)];
    const frame = file.wholes(["_app", "_document"].map((name) => `${root}${src}pages/${name}`));
    return [file.page(withoutIndex(rest), [...frame, ...middleware])];
  }
  // A private folder, or one that intercepts another's address.
  if (/(^|\/)(_|\(\.+\))/.test(rest)) return [];
  const address = withoutGroups(posix.dirname(`/${rest}`)).replace(/\/@[^/]*/g, "");
  if (posix.basename(rest) === "route") return file.routesByMethod(address, middleware);
  if (posix.basename(rest) !== "page") return [];
  return [file.page(address, [...file.around(`${root}${src}app/`, ["layout", "template", "loading"]), ...middleware])];
};

const nuxt: Convention = (file, root, path) => {
  const [, served, method = anyMethod] =
    /^(?:src\/)?server\/(?:routes\/|(?=api\/))(.*?)(?:\.(get|post|put|patch|delete|head|options))?\.[jt]s$/.exec(
      path,
    ) ?? [];
  if (served !== undefined) {
    return file.exports("default") ? [file.route(method, withoutIndex(served), "default", [])] : [];
  }
  const [, src = "", rest] = /^((?:src|app)\/)?pages\/(.*)\.vue$/.exec(path) ?? [];
  if (rest === undefined) return [];
  const parents = rest.split("/").map((_, index, names) => `pages/${names.slice(0, index).join("/")}.vue`);
  const frame = ["app.vue", "layouts/default.vue", ...parents].map((name) => root + src + name);
  return [file.page(withoutIndex(withoutGroups(rest)), file.wholes(frame))];
};

const svelteKit: Convention = (file, root, path) => {
  const [, folder = "", name] =
    /^src\/routes(\/.*)?\/\+(server\.[jt]s|page(?:@[^/]*)?\.svelte|page\.server\.[jt]s)$/.exec(path) ?? [];
  if (!name) return [];
  const address = withoutGroups(folder).replace(/=\w+\]/g, "]");
  const hooks = file.wholes([`${root}src/hooks.server`]);
  if (name.startsWith("server")) return file.routesByMethod(address, hooks);
  if (name.startsWith("page.server"))
    return file.exports("actions") ? [file.route("POST", address, "actions", hooks)] : [];
  const loaders = file.wholes(["+page", "+page.server"].map((one) => `${root}src/routes${folder}/${one}`));
  const layouts = file.around(`${root}src/routes/`, ["+layout.svelte", "+layout", "+layout.server"]);
  return [file.page(address, [...loaders, ...layouts, ...hooks])];
};

/** Remix, and React Router as a framework: `users.$id_.edit.tsx`, or the same in folders. */
const remix: Convention = (file, root, path) => {
  const [, rest] = /^app\/routes\/(.*)\.[jt]sx?$/.exec(path) ?? [];
  if (rest === undefined || /\.(server|client)$|(^|\/)(\+|__[^/]*$)/.test(rest)) return [];
  const names = rest.replace(/\/route$/, "").match(/(?:\[[^\]]*\]|[^./])+/g) ?? [];
  const isLayout = /^_(?!index$)/.test(names.at(-1) ?? "");
  // In a folder with a `route` file, the others are its parts.
  const isPart =
    !rest.endsWith("/route") && file.wholes([posix.join(posix.dirname(file.unit.path), "route")]).length > 0;
  if (isLayout || (isPart && rest.includes("/") && !file.exports("loader"))) return [];
  const address = names
    .filter((name) => !name.startsWith("_") && name !== "index")
    .map((name) =>
      name
        .replace(/_?\+?$/, "")
        .replace(/^\$$/, "*")
        .replace(/^\((.*)\)$/, "$1?")
        .replace(/^\$/, ":")
        .replace(/[[\]]/g, ""),
    )
    .join("/");
  const parents = [...rest.matchAll(/[./]/g)].flatMap(({ index }) =>
    [".tsx", ".jsx", "/route", "/_layout"].map((ending) => `${root}app/routes/${rest.slice(0, index)}${ending}`),
  );
  return routeModule(file, address, [`${root}app/root`, ...parents]);
};

/** What a route's module of Remix or React Router serves, under the modules at `parents`. */
export function routeModule(file: RoutedFile, address: string, parents: string[]): Surface[] {
  const shown = file.exports("default")
    ? [file.page(address, file.wholes(parents.filter((one) => one !== file.unit.path)), "action")]
    : file.exports("loader")
      ? [file.route("GET", address, "loader", [])]
      : [];
  return [...shown, ...(file.exports("action") ? [file.route("POST", address, "action", [])] : [])];
}

/** By the dependency that shows the framework. */
export const conventions: Record<string, Convention> = {
  next,
  nuxt,
  nitropack: nuxt,
  "@sveltejs/kit": svelteKit,
  "@remix-run/react": remix,
  "@react-router/dev": remix,
};
