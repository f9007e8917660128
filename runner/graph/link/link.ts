import { isDeepStrictEqual } from "node:util";
import { digestOf } from "../cache.ts";
import type { Unit } from "../facts.ts";
import type { Graph } from "../graph.ts";
import type { Project } from "../library.ts";
import { structuralOverrides } from "../resolve/dispatch.ts";
import { Evaluator } from "../resolve/evaluator.ts";
import { Modules } from "../resolve/modules.ts";
import { type Service, Services } from "../services.ts";
import { surfaceFinder } from "../surfaces/surfaces.ts";
import { type FileCode, linkCode, overrideRefs } from "./code.ts";
import { Draft } from "./draft.ts";
import { type Entrance, entranceOf } from "./entrances.ts";
import { changesBetween, type Label, labelOf } from "./labels.ts";
import { Layout, plansOf } from "./layout.ts";
import { Ledger, type LedgerNotes, type Trace } from "./ledger.ts";
import { type FileRequests, type RequestTools, requestFinder, routesKey } from "./requests.ts";
import { callsIn, type Round, Sites } from "./sites.ts";
import { Units } from "./units.ts";

/** What each step of linking found in each file, and what it consulted. Lists are by file. */
export interface LinkNotes {
  ledger: LedgerNotes;
  labels: Label[];
  rounds: Round[];
  entrances: Trace<Entrance[]>[];
  code: Trace<FileCode>[];
  /** A digest of what `routesKey` stood for. */
  routes: string;
  requests: Trace<FileRequests>[];
  structural: Trace<FileCode["overrides"]>;
}

/** The notes of a project with the same paths and manifests, and the paths whose content differs. */
export interface Earlier {
  notes: LinkNotes;
  edited: string[];
}

export interface Linked {
  graph: Graph;
  notes: LinkNotes;
  /** The paths for which any step was worked out anew. */
  relinked: Set<string>;
}

const maxRounds = 4;

/** Joins the facts of a project's files into a graph. */
export const link = (project: Project, services: Service[]): Graph => beginLink(project)(services).graph;

/** Does all that needs no services, which is most of it, and gives the rest. */
export function beginLink(project: Project, earlier?: Earlier): (services: Service[]) => Linked {
  const linker = new Linker(project, earlier);
  const resolved = linker.resolve();
  return (services) => linker.assemble(resolved, services);
}

type Resolved = Pick<LinkNotes, "labels" | "rounds" | "entrances" | "code"> & Pick<RequestTools, "layoutOf">;

const planKey = (path: string) => `plan of ${path}`;

/**
 * Each step takes one file at a time, with an evaluator that remembers nothing of the others. So what it finds depends
 * on what it consulted alone, and is taken from the earlier notes while none of that has changed.
 */
class Linker {
  readonly #project: Project;
  readonly #earlier?: LinkNotes;
  readonly #ledger: Ledger;
  readonly #units: Units;
  readonly #modules: Modules;
  readonly #evaluator: Evaluator;
  /** The ledger's keys for what differs from the earlier run. Each step adds what it finds to differ. */
  readonly #changed = new Set<string>();
  readonly #relinked = new Set<string>();

  constructor(project: Project, earlier?: Earlier) {
    this.#project = project;
    this.#earlier = earlier?.notes;
    this.#alsoChanged(earlier?.edited ?? []);
    this.#ledger = new Ledger(earlier?.notes.ledger);
    this.#units = new Units(project, this.#ledger);
    this.#modules = new Modules(this.#units, project.manifests);
    this.#evaluator = new Evaluator(this.#units, this.#modules);
  }

  resolve(): Resolved {
    const [units, modules, evaluator, earlier] = [this.#units, this.#modules, this.#evaluator, this.#earlier];
    const labels = this.#labelFiles();
    const rounds = this.#findCallSites();

    const surfacesIn = surfaceFinder(units, evaluator, modules);
    const entrances = this.#step(earlier?.entrances, (unit) =>
      surfacesIn(unit).map((surface) => entranceOf(surface, units, evaluator)),
    );
    const layoutOf = this.#layOut(entrances);
    const code = this.#step(earlier?.code, (unit) =>
      linkCode(unit, layoutOf(unit) as Layout, units, modules, evaluator),
    );
    return { labels, rounds, entrances, code, layoutOf };
  }

  assemble({ labels, rounds, entrances, code, layoutOf }: Resolved, specs: Service[]): Linked {
    const [units, modules, evaluator, earlier] = [this.#units, this.#modules, this.#evaluator, this.#earlier];
    const services = new Services(specs, units, modules.node, (file) => code[file]?.result.imports ?? []);
    const draft = new Draft();
    for (const [file, { result }] of code.entries()) {
      const path = units.paths[file] as string;
      draft.addFile(path, result.nodes, services.of(path));
    }
    for (const [file, { result }] of code.entries()) draft.addCode(file, entrances[file]?.result ?? [], result);

    const routes = routesIn(draft, specs);
    if (routes !== earlier?.routes) this.#alsoChanged([routesKey]);
    const requests = this.#step(earlier?.requests, requestFinder({ units, evaluator, services, draft, layoutOf }));
    draft.addRequests(requests.flatMap(({ result }) => result));

    const structural =
      this.#ledger.checkAfter(this.#changed)(earlier?.structural) ??
      this.#trace(() => overrideRefs(structuralOverrides(units.about("go"), evaluator), units));
    draft.addOverrides(structural.result);

    return {
      graph: { files: draft.files, skipped: this.#project.skipped },
      notes: { ledger: this.#ledger.notes, labels, rounds, entrances, code, routes, requests, structural },
      relinked: this.#relinked,
    };
  }

  #labelFiles(): Label[] {
    const edited = new Set(this.#changed);
    return this.#units.paths.map((path, file) => {
      const before = this.#earlier?.labels[file];
      const label = before && !edited.has(path) ? before : labelOf(this.#units.at(file), this.#modules.node);
      if (before && before !== label) this.#alsoChanged(changesBetween(path, before, label));
      this.#units.list(file, label.topics);
      return label;
    });
  }

  /** Each round learns what untyped parameters hold from the calls that the last one found. */
  #findCallSites(): Round[] {
    const [units, evaluator] = [this.#units, this.#evaluator];
    const earlier = this.#earlier?.rounds ?? [];
    const rounds: Round[] = [];
    const sitesAfter = (round: Round | undefined) => new Sites(units, round);
    for (let isSettled = false; !isSettled && rounds.length < maxRounds; ) {
      const [index, start] = [rounds.length, evaluator.sites];
      const sinceEarlier = earlier[index] ? start.changesSince(sitesAfter(earlier[index - 1])) : [];
      const ofEarlierRun = this.#ledger.checkAfter([...this.#changed, ...sinceEarlier]);
      // Most files' calls are settled after a round or two.
      const ofLastRound = earlier[index]
        ? undefined
        : this.#ledger.checkAfter(start.changesSince(sitesAfter(rounds[index - 2])));
      const round = units.paths.map(
        (_, file) =>
          ofEarlierRun(earlier[index]?.[file]) ??
          ofLastRound?.(rounds[index - 1]?.[file]) ??
          this.#redo(file, (unit) => callsIn(unit, units, evaluator)),
      );
      rounds.push(round);
      evaluator.sites = sitesAfter(round);
      isSettled = !evaluator.sites.outgrows(start);
    }
    if (this.#earlier) this.#alsoChanged(evaluator.sites.changesSince(sitesAfter(earlier.at(-1))));
    return rounds;
  }

  /** Gives a file's layout. Embedded code has none. */
  #layOut(entrances: Trace<Entrance[]>[]): (unit: Unit) => Layout | undefined {
    const units = this.#units;
    const plans = plansOf(entrances);
    const before = plansOf(this.#earlier?.entrances ?? []);
    const isChanged = (_: string, file: number) => !isDeepStrictEqual(plans.get(file), before.get(file));
    this.#alsoChanged(units.paths.filter(isChanged).map(planKey));
    const layouts = new Map<Unit, Layout>();
    return (unit) => {
      if (units.get(unit.path) !== unit) return undefined;
      units.consult(planKey(unit.path));
      const layout = layouts.get(unit) ?? new Layout(unit, plans.get(units.indexOf(unit)));
      layouts.set(unit, layout);
      return layout;
    };
  }

  #step<T>(earlier: Trace<T>[] | undefined, work: (unit: Unit) => T): Trace<T>[] {
    const ifHolds = this.#ledger.checkAfter(this.#changed);
    return this.#units.paths.map((_, file) => ifHolds(earlier?.[file]) ?? this.#redo(file, work));
  }

  #redo<T>(file: number, work: (unit: Unit) => T): Trace<T> {
    this.#relinked.add(this.#units.paths[file] as string);
    return this.#trace(() => work(this.#units.at(file)));
  }

  #trace<T>(work: () => T): Trace<T> {
    return this.#ledger.trace(() => this.#evaluator.apart(work));
  }

  #alsoChanged(keys: string[]): void {
    for (const key of keys) this.#changed.add(key);
  }
}

const routesIn = ({ files, surfaces }: Draft, services: Service[]): string =>
  digestOf([
    services,
    surfaces.map(({ file, kind, name }) => [file, kind, name]),
    [...files.values()].map(([top]) => top?.service ?? ""),
  ]);
