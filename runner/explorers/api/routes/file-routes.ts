import type { Code, Declaration } from "./code.ts";
import { blockAt } from "./syntax.ts";
import { viewMethods } from "./views.ts";

const exportsMethods = /(?:^|\/)(?:app|routes)\/(.*?)\/?(?:route|\+server)\.[jt]sx?$/;
const exportsHandler = /(?:^|\/)(?:pages|server)\/(api\/.*?)(?:\/index)?(?:\.(get|post|put|patch|delete))?\.[jt]sx?$/;
const exported =
  /^export (?:async )?(?:function|const) (GET|POST|PUT|PATCH|DELETE)\b|\bas (GET|POST|PUT|PATCH|DELETE)\b/gm;

/** Routes that a file's path declares: Next.js, SvelteKit and Nuxt. */
export function fileRoutes(code: Code): Declaration[] {
  return [...code.files].flatMap(([file, text]) => {
    const [, folder, suffix] = exportsMethods.exec(file) ?? exportsHandler.exec(file) ?? [];
    if (folder === undefined) return [];
    const path = folder.replace(/\([^/]*\)\/?/g, "");
    if (suffix) return [{ method: suffix, path, file, handler: text }];
    const named = [...text.matchAll(exported)].map(({ 1: declared, 2: aliased = "", index }) =>
      declared ? [declared, blockAt(text, index)] : [aliased, text],
    );
    const handlers = named.length > 0 || exportsMethods.test(file) ? named : viewMethods(text);
    return handlers.map(([method = "GET", handler = ""]) => ({ method, path, file, handler }));
  });
}
