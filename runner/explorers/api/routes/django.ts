import type { Code, Declaration } from "./code.ts";
import { argumentsAt, literal } from "./syntax.ts";
import { viewMethods } from "./views.ts";

interface Entry {
  file: string;
  pattern: string;
  target: string;
  isViewSet: boolean;
}

/** Django's `urlpatterns` with their includes, and the REST framework's routers. */
export function djangoRoutes(code: Code): Declaration[] {
  const entries = [...code.files]
    .filter(([file, text]) => file.endsWith(".py") && text.includes("urlpatterns"))
    .flatMap(([file, text]) => entriesIn(file, text));

  const includes = entries.flatMap((entry) => {
    const module = /^include\(\(?["']?([\w.]+)/.exec(entry.target)?.[1];
    return module === undefined ? [] : [{ ...entry, ending: `/${module.replaceAll(".", "/")}.py` }];
  });
  const prefixOf = (file: string, depth = 0): string => {
    const path = `/${file}`;
    const includer = includes.find(({ ending }) => path.endsWith(ending));
    return includer && depth < 5 ? prefixOf(includer.file, depth + 1) + includer.pattern : "";
  };

  return entries.flatMap(({ file, pattern, target, isViewSet }) => {
    if (/^include\(|\.urls$/.test(target)) return [];
    const handlers = viewMethods(code.withCallees(target, file, 1));
    if (!isViewSet)
      return handlers.map(([method, handler]) => ({ method, path: prefixOf(file) + pattern, file, handler }));
    const router = entries.find((entry) => entry.file === file && /router\.urls/.test(entry.target));
    const list = `${prefixOf(file)}${router?.pattern ?? ""}${pattern}/`;
    return handlers.flatMap(([method, handler]) => {
      const paths = method === "GET" ? [list, `${list}{id}/`] : [method === "POST" ? list : `${list}{id}/`];
      return paths.map((path) => ({ method, path, file, handler }));
    });
  });
}

function entriesIn(file: string, text: string): Entry[] {
  return [...text.matchAll(/\b(path|re_path|url|register)\(/g)]
    .slice(0, 500)
    .flatMap(({ 0: found, 1: name, index }) => {
      const [first, target] = argumentsAt(text, index + found.length - 1).parts;
      const pattern = literal(first);
      return pattern === undefined || !target ? [] : [{ file, pattern, target, isViewSet: name === "register" }];
    });
}
