import { type Definition, type Expression, literalOf, receiverOf, type Unit, verbOf } from "../../facts.ts";
import { Multimap } from "../../multimap.ts";
import type { Probe } from "../probe.ts";
import { anyMethod, command, httpMethod, joinAsWritten, program, route, type Surface } from "../surface.ts";
import { annotationOf, mappingOf } from "./annotations.ts";

const server = /^(io\.javalin|spark\.|io\.vertx|Javalin|org\.springframework\.web\.\w+\.function\.server)/;

/** Routes by annotations, by servlets and by calls, and programs. */
export function javaSurfaces(units: Unit[], probe: Probe): (unit: Unit) => Surface[] {
  const definitions = units.flatMap((unit) => unit.definitions);
  const controllers = new Multimap<Definition, Definition>();
  for (const controller of definitions.filter((one) => annotationOf(one, /Controller$/))) {
    for (const base of probe.lineage(controller)) controllers.add(base, controller);
  }
  const applications = definitions.flatMap((one) => annotationOf(one, /^ApplicationPath$/) ?? []);
  const moduleOf = ({ path }: Unit) => path.replace(/(^|\/)src\/.*/, "");
  const textsOf = (written: Expression | undefined) => {
    const texts = probe.texts(written);
    return texts.length > 0 ? texts : [""];
  };

  /** Mappings that are inherited, as from a generated interface, stand under the path of each controller. */
  function prefixesOf(owner: Definition, own: Expression | undefined): string[] {
    const paths = controllers.get(owner).map((one) => {
      const named = annotationOf(one, /^RequestMapping$/)?.named;
      const isMicronaut = one.unit.imports.some(({ module }) => module.startsWith("io.micronaut"));
      return (
        named?.get("value") ??
        named?.get("path") ??
        (isMicronaut ? annotationOf(one, /^Controller$/)?.named?.get("value") : own)
      );
    });
    const application = applications.find(({ within }) => moduleOf(within.unit) === moduleOf(owner.unit));
    const base = annotationOf(owner, /^Path$/) ? probe.text(application?.named?.get("value")) : "";
    return (paths.length > 0 ? paths : [own]).flatMap(textsOf).map((path) => joinAsWritten(base ?? "", path));
  }

  function annotated(method: Definition): Surface[] {
    const [mapping, { parent, unit, value }] = [mappingOf(method), method];
    if (!mapping || mapping.isClient || !parent) return [];
    const returned = annotationOf(parent, /^Controller$/) && value?.kind === "either" ? value.options : [];
    const views = returned.flatMap((one) => probe.template(probe.text(one) ?? "", unit));
    // The class stands for what the framework calls on the way, such as a `@ModelAttribute`.
    const handlers = [method, parent, ...controllers.get(parent), ...views];
    return prefixesOf(parent, mapping.prefix).flatMap((prefix) =>
      textsOf(mapping.path).flatMap((path) =>
        mapping.methods.map((verb) => route(verb, joinAsWritten(prefix, path), unit, mapping.annotation, handlers)),
      ),
    );
  }

  function servlet(owner: Definition): Surface[] {
    const annotation = annotationOf(owner, /^WebServlet$/);
    if (!annotation) return [];
    return probe.texts(annotation.named?.get("value") ?? annotation.named?.get("urlPatterns")).flatMap((path) =>
      ["Get", "Post", "Put", "Delete"].flatMap((verb) => {
        const handlers = probe.methods(owner, `do${verb}`);
        return handlers.length > 0 ? route(verb, path, owner.unit, annotation, [...handlers, owner]) : [];
      }),
    );
  }

  function called(unit: Unit): Surface[] {
    return unit.calls.flatMap((call) => {
      const [verb, [written, handler]] = [verbOf(call), call.arguments];
      const isContext = verb === "createContext";
      if (!handler || !(isContext || httpMethod.test(verb))) return [];
      const isServer = isContext || probe.libraries(receiverOf(call) ?? call.callee).some((name) => server.test(name));
      const path = isServer || probe.definitions(handler, "function").length > 0 ? probe.text(written) : undefined;
      if (!path?.startsWith("/")) return [];
      const types = probe.evaluator.values(handler).flatMap((one) => (one.kind === "instance" ? one.definition : []));
      const handlers = types.flatMap((type) => probe.methods(type, "handle"));
      // A context takes all that is under its path.
      const paths = isContext && path !== "/" ? [path, `${path}/*`] : [path];
      const span = { start: call.opens, end: call.end };
      return paths.map((one) => route(isContext ? anyMethod : verb, one, unit, span, handlers));
    });
  }

  function programs(definition: Definition): Surface[] {
    const { name, isStatic, parent, unit } = definition;
    if (name === "main" && isStatic) return [program(parent?.name ?? unit.path, unit, [definition])];
    const annotation = annotationOf(definition, /^Command$/);
    return annotation
      ? [command(literalOf(annotation.named?.get("name")) ?? name ?? "", unit, annotation, [definition])]
      : [];
  }

  return (unit) => [
    ...unit.definitions.flatMap((one) => [...annotated(one), ...servlet(one), ...programs(one)]),
    ...called(unit),
  ];
}
