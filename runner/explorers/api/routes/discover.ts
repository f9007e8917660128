import type { SideRole } from "../../../../crds/report.ts";
import type { ServiceSpec } from "../../../project/services.ts";
import { newRoute, type Route, takesBody } from "../route.ts";
import { Catalogue } from "./catalogue.ts";
import { Code, maxDeclarations } from "./code.ts";
import { comparedRoutes } from "./comparisons.ts";
import { djangoRoutes } from "./django.ts";
import { fileRoutes } from "./file-routes.ts";
import { inputsOf } from "./inputs.ts";
import { openApiRoutes } from "./openapi.ts";
import { documentedRoutes } from "./readme.ts";
import { routerRoutes } from "./routers.ts";
import { uploadIn } from "./uploads.ts";

type Texts = Map<string, string>;
type Server = Pick<ServiceSpec, "name" | "dir" | "isMain">;

const roles = ["head", "base"] as const;
const readers = [routerRoutes, fileRoutes, djangoRoutes, comparedRoutes];
const docs = /(^|\/)(readme[^/]*|api\.md|[^/]*\.(http|rest))$|^docs?\/.*\.md$/i;

/** The routes that the files of either side tell of. */
export function discoverRoutes(texts: Record<SideRole, Texts>, servers: Server[]): Catalogue {
  const catalogue = new Catalogue();
  for (const role of roles) {
    for (const route of declaredRoutes(texts[role], role, servers)) catalogue.declare(route);
  }
  for (const role of roles) {
    for (const [path, text] of texts[role]) {
      const described = /\.(json|ya?ml)$/.test(path) ? openApiRoutes(text) : [];
      for (const route of described) catalogue.declare({ ...route, isSpecified: role === "head" });
    }
  }
  for (const role of roles) {
    for (const [path, text] of texts[role]) {
      for (const route of docs.test(path) ? documentedRoutes(text, role === "head") : []) catalogue.mention(route);
    }
  }
  return catalogue;
}

function declaredRoutes(texts: Texts, role: SideRole, servers: Server[]): Route[] {
  const code = new Code(texts);
  const declarations = readers.flatMap((read) => read(code)).slice(0, maxDeclarations);
  return declarations.map(({ method, path, file, handler }) => {
    const whole = code.withCallees(handler, file);
    const route = newRoute(method, path, { code: { [role]: whole }, service: serviceOf(file, servers) });
    const { body, ...inputs } = inputsOf(whole, route.path);
    return { ...route, ...inputs, ...(takesBody(route) && { body, upload: uploadIn(whole) }) };
  });
}

function serviceOf(file: string, servers: Server[]): string | undefined {
  const [owner] = servers
    .filter(({ dir }) => dir === "." || file.startsWith(`${dir}/`))
    .sort((a, b) => b.dir.length - a.dir.length || Number(b.isMain) - Number(a.isMain));
  return owner && !owner.isMain ? owner.name : undefined;
}
