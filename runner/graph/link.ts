import {
  type Call,
  type Definition,
  type Expression,
  fileOf,
  literalOf,
  receiverOf,
  type Unit,
  unknown,
  verbOf,
} from "./facts.ts";
import { connect, type Edge, type Graph, isSurface, type Node } from "./graph.ts";
import { Layout } from "./layout.ts";
import type { Project } from "./library.ts";
import { Multimap } from "./multimap.ts";
import { dialectOf } from "./read/dialects.ts";
import { overridesIn, structuralOverrides } from "./resolve/dispatch.ts";
import { Evaluator } from "./resolve/evaluator.ts";
import { overloadsFor } from "./resolve/java.ts";
import { Modules } from "./resolve/modules.ts";
import { definitionsIn, type Value } from "./resolve/values.ts";
import { type Service, Services } from "./services.ts";
import { type Request, requestsOf } from "./surfaces/requests.ts";
import { RouteTable } from "./surfaces/route-table.ts";
import type { Surface } from "./surfaces/surface.ts";
import { surfaceFinder } from "./surfaces/surfaces.ts";

const maxRounds = 4;
const rendering = /^(render|render_template|TemplateResponse|ExecuteTemplate|HTML|sendFile|erb|view)$/;

/** Joins the facts of a project's files into a graph. */
export const link = (project: Project, services: Service[]): Graph => new Linker(project, services).link();

class Linker {
  readonly #project: Project;
  readonly #units: Unit[];
  /** With what is embedded in them. */
  readonly #code: Unit[];
  readonly #modules: Modules;
  readonly #evaluator: Evaluator;
  readonly #services: Services;
  readonly #nodes = new Map<Definition | Surface, Node>();
  readonly #surfaces = new Multimap<Unit, Surface>();
  readonly #layouts = new Map<Unit, Layout>();

  constructor(project: Project, services: Service[]) {
    this.#project = project;
    this.#units = [...project.units.values()];
    this.#code = this.#units.flatMap((unit) =>
      unit.embedded ? [unit, Object.assign(unit.embedded, { path: unit.path })] : unit,
    );
    this.#modules = new Modules(project);
    this.#evaluator = new Evaluator(this.#code, this.#modules);
    this.#services = new Services(services, project, this.#modules);
  }

  link(): Graph {
    this.#findCallSites();
    const surfacesIn = surfaceFinder(this.#units, this.#evaluator, this.#modules);
    const surfaces = this.#units.flatMap(surfacesIn);
    for (const surface of surfaces) this.#surfaces.add(surface.unit, surface);
    const shared = new Set(
      surfaces.flatMap(({ servedBy, handlers = [] }) => [
        servedBy,
        ...handlers.filter(({ kind }) => kind === "function"),
      ]),
    );
    for (const unit of this.#units) {
      this.#layouts.set(unit, new Layout(unit, this.#surfaces.get(unit), shared, this.#services.of(unit), this.#nodes));
    }
    const routes = new RouteTable([...this.#nodes.values()].filter(isSurface));
    for (const unit of this.#units) {
      for (const surface of this.#surfaces.get(unit)) this.#linkSurface(surface);
      this.#linkCode(unit);
      if (unit.embedded) this.#linkCode(unit, unit.embedded);
      this.#linkOverrides(overridesIn(unit, this.#evaluator));
    }
    this.#linkRequests(routes);
    this.#linkOverrides(structuralOverrides(this.#units, this.#evaluator));
    const files = new Map([...this.#layouts].map(([{ path }, { nodes }]) => [path, nodes]));
    return { files, skipped: this.#project.skipped };
  }

  /** Each round learns what untyped parameters hold from the calls that the last one found. */
  #findCallSites(): void {
    const evaluator = this.#evaluator;
    for (let round = 0; round < maxRounds; round += 1) {
      const sites = new Multimap<Definition, Call>();
      for (const { calls } of this.#code) {
        for (const call of calls) {
          for (const { definition } of evaluator.functions(evaluator.callees(call))) sites.add(definition, call);
        }
      }
      const isSettled = [...evaluator.asked].every(([definition, count]) => sites.get(definition).length <= count);
      evaluator.restart(sites);
      if (isSettled) return;
    }
  }

  #linkCode(unit: Unit, code = unit): void {
    const evaluator = this.#evaluator;
    for (const call of code.calls) {
      const at = call.callee.kind === "member" && call.callee.at ? call.callee.at : call.start;
      const isIndirect = /^(call|apply)$/.test(verbOf(call)) && code.language === "javascript";
      const callees = [
        ...evaluator.callees(call),
        ...(isIndirect ? evaluator.values(receiverOf(call) ?? unknown) : []),
      ];
      const functions = definitionsIn(overloadsFor(call, evaluator.functions(callees), evaluator), "function");
      const holders = definitionsIn(evaluator.referents(call.callee), "variable");
      this.#join("call", unit, at, [...functions, ...holders, ...definitionsIn(callees, "class")]);
      if (rendering.test(verbOf(call))) this.#join("load", unit, at, this.#templatesOf(call));
      if (!isIndirect) this.#join("use", unit, call.start, this.#holdersIn(receiverOf(call)));
    }
    for (const reference of code.references) {
      const inner = reference.kind === "member" ? this.#holdersIn(reference.of) : [];
      const named = evaluator.referents(reference);
      const components = definitionsIn(named, "file").filter((file) => dialectOf(file.unit.path)?.markup);
      this.#join("use", unit, reference.at, [...namedBy(named), ...components, ...inner]);
    }
    for (const imported of code.imports) {
      const module = this.#modules.find(imported);
      if (module?.kind === "file") this.#join("load", unit, imported.start, [module]);
    }
  }

  /** The variables on the way to a member: `rates` in `rates.vat.toFixed()`. */
  #holdersIn(expression: Expression | undefined): Definition[] {
    if (expression?.kind !== "name" && expression?.kind !== "member") return [];
    const found = definitionsIn(this.#evaluator.referents(expression), "variable", "object", "function");
    const own = found.filter(
      ({ kind, isGetter, unit }) => kind !== "function" || isGetter || unit.language === "javascript",
    );
    return expression.kind === "member" ? [...own, ...this.#holdersIn(expression.of)] : own;
  }

  #templatesOf({ arguments: listed, named, within }: Call): Definition[] {
    const given = [...listed, ...["partial", "template", "action", "template_name"].map((key) => named?.get(key))];
    const isTemplate = ({ path }: Unit) => dialectOf(path)?.markup === "template";
    const found = given.map((one) => this.#modules.named(literalOf(one) ?? "/", within.unit, isTemplate));
    return found.flatMap((unit) => (unit ? fileOf(unit) : []));
  }

  #linkRequests(routes: RouteTable): void {
    const layoutOf = ({ within }: Call) => this.#layouts.get(within.unit);
    const targetsOf = (request: Request) =>
      (layoutOf(request.site)?.ownersAt(request.site.opens) ?? []).flatMap((from) =>
        routes.targetsOf(request, from, this.#services).map((to) => ({ from, to })),
      );
    const isSettled = (request: Request) => request.method !== undefined && targetsOf(request).length > 0;
    const found = this.#units.flatMap((unit) => {
      const declarations = new Set(
        this.#surfaces.get(unit).flatMap(({ kind, servedBy, end }) => (servedBy || kind !== "route" ? [] : end)),
      );
      return unit.calls
        .filter(({ end }) => !declarations.has(end))
        .flatMap((call) =>
          requestsOf(call, this.#evaluator, isSettled).map((request) => ({
            call,
            site: request.site,
            targets: targetsOf(request),
          })),
        )
        .filter(({ targets }) => targets.length > 0);
    });
    // A call of a wrapper named `get` looks like a request itself, but only the wrapper knows the host.
    const wrapped = new Set(found.flatMap(({ call, site }) => (call === site ? [] : site)));
    for (const { site, targets } of found.filter(({ call, site }) => call !== site || !wrapped.has(site))) {
      for (const { from, to } of targets) connect("http", from, to, layoutOf(site)?.lineAt(site.opens));
    }
  }

  #linkSurface(surface: Surface): void {
    const from = this.#nodes.get(surface) as Node;
    const { handlers = [], servedBy } = surface;
    const targets = handlers.flatMap((one) => {
      const values = this.#evaluator.referents(one.kind === "call" ? one.callee : one);
      return [...namedBy(values), ...definitionsIn(values, "file")];
    });
    for (const target of [...targets, ...(servedBy ? [servedBy] : [])]) {
      const to = this.#nodes.get(target);
      if (to) connect("call", from, to);
    }
  }

  #linkOverrides(overrides: [Definition, Definition][]): void {
    for (const pair of overrides) {
      const [from, to] = pair.map((definition) => this.#nodes.get(definition));
      if (from && to) connect("dispatch", from, to);
    }
  }

  #join(kind: Edge["kind"], unit: Unit, at: number, targets: Definition[]): void {
    const layout = this.#layouts.get(unit);
    for (const to of targets.map((target) => this.#nodes.get(target))) {
      if (to && layout) for (const from of layout.ownersAt(at)) connect(kind, from, to, layout.lineAt(at));
    }
  }
}

const namedBy = (values: Value[]) => definitionsIn(values, "function", "variable", "class", "object");
