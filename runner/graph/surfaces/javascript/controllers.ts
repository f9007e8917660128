import { type Call, type Definition, type Expression, optionOf, spelling, type Unit, verbOf } from "../../facts.ts";
import type { Evaluator } from "../../resolve/evaluator.ts";
import type { NodeModules } from "../../resolve/node-modules.ts";
import { Texts } from "../../resolve/texts.ts";
import { anyMethod, type Gathered, httpMethod, joinPaths, route, type Surface } from "../surface.ts";

const controller = /^((Json|Rest)?Controller|Route)$/;
const wrapping = /^(Use(Guards|Interceptors|Pipes|Filters|Before|After)|Middlewares)$/;
const appWide = /^(setGlobalPrefix|enableVersioning|useGlobal(Guards|Interceptors|Pipes|Filters))$/;

const settingsTopic = "settings of controllers";
const settingsIn = ({ calls }: Unit) => calls.filter((call) => appWide.test(verbOf(call)));

export const controllerTopicsOf = (unit: Unit): string[] => (settingsIn(unit).length > 0 ? [settingsTopic] : []);

/** Routes that decorators declare, as in Nest, tsoa and routing-controllers. */
export function controllerFinder(
  gathered: Gathered,
  evaluator: Evaluator,
  modules: NodeModules,
): (unit: Unit) => Surface[] {
  const textsOf = (written: Expression | undefined) =>
    (written?.kind === "list" ? written.items : [written]).map((one) => new Texts(evaluator).whole(one) ?? "");
  const named = (calls: Call[] | undefined, name: RegExp) => (calls ?? []).filter((call) => name.test(verbOf(call)));

  function routesOf(method: Definition, declaration: Call, owner: Call): Surface[] {
    const { unit, parent, decorators = [] } = method;
    const rootOf = ({ path }: Unit) => modules.packageAround(path).root;
    const app = gathered(settingsTopic, (units) => units.flatMap(settingsIn)).filter(
      ({ within }) => rootOf(within.unit) === rootOf(unit),
    );
    const [prefix = ""] = textsOf(named(app, /Prefix/)[0]?.arguments[0]);
    const versioning = named(app, /Versioning/).find(
      (call) => !/HEADER|MEDIA_TYPE|CUSTOM/.test(spelling(optionOf(call, "type"))),
    );
    const versions = textsOf(
      versioning &&
        (named(decorators, /^Version$/)[0]?.arguments[0] ??
          optionOf(owner, "version") ??
          optionOf(versioning, "defaultVersion")),
    );
    const wrappers = [...named([...decorators, ...(parent?.decorators ?? [])], wrapping), ...named(app, /^useGlobal/)];
    const handlers = [method, ...wrappers.flatMap((call) => call.arguments)];
    const verb = httpMethod.test(verbOf(declaration)) ? verbOf(declaration) : anyMethod;
    return versions.flatMap((version) =>
      textsOf(optionOf(owner, "path") ?? owner.arguments[0]).flatMap((base) =>
        textsOf(declaration.arguments[0]).map((path) =>
          route(verb, joinPaths(prefix, version && `v${version}`, base, path), unit, declaration, handlers),
        ),
      ),
    );
  }

  return ({ definitions }) =>
    definitions.flatMap((method) => {
      const [owner] = named(method.parent?.decorators, controller);
      const declarations = named(method.decorators, /^(Get|Post|Put|Patch|Delete|Head|Options|All)$/);
      return owner ? declarations.flatMap((declaration) => routesOf(method, declaration, owner)) : [];
    });
}
