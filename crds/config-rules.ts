import { hint } from "../lib/suggest.ts";
import { maxServices, presetPorts } from "./config.ts";
import { type Issue, isMap, type Path } from "./lenient-read.ts";
import { variablesIn } from "./variables.ts";

// The rules run on configs of a wrong shape too, so that all mistakes are reported at once.
const fields = (value: unknown) => (isMap(value) ? value : {});
const items = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

/** Mistakes that no single key shows: names that refer to nothing, duplicates and cycles. */
export function configRules(config: unknown): Issue[] {
  const { services, users, workflows } = fields(config);
  const declared = Object.keys(fields(services));
  const hasOwn = Object.values(fields(services)).some((service) => fields(service).preset === undefined);
  const serviceNames = hasOwn ? declared : [...declared, "web"];
  return [
    ...serviceIssues(fields(services)),
    ...Object.entries(fields(users)).flatMap(([name, steps]) => stepIssues(steps, ["users", name], serviceNames, [])),
    ...items(workflows).flatMap((workflow, index, all) => {
      const { name, as, steps } = fields(workflow);
      const path = ["workflows", index];
      const isRepeat = name !== undefined && all.findIndex((other) => fields(other).name === name) < index;
      const saved = items(fields(users)[String(as)]).flatMap(savedBy);
      return [
        ...(isRepeat ? [{ path: [...path, "name"], message: "is the name of an earlier workflow too" }] : []),
        ...unknownName(as, Object.keys(fields(users)), "user", [...path, "as"]),
        ...stepIssues(steps, [...path, "steps"], serviceNames, saved),
      ];
    }),
  ];
}

function unknownName(name: unknown, known: string[], noun: string, path: Path): Issue[] {
  if (typeof name !== "string" || known.includes(name)) return [];
  return [{ path, message: `names "${name}", which is not a ${noun}. ${hint(name, known)}` }];
}

/** The keys that make no sense beside another. */
const excluded = {
  preset: ["install", "build", "migrate", "start", "job", "ready", "test", "lint", "programs"],
  job: ["migrate", "start", "port", "ready"],
};

function clashesIn(service: Record<string, unknown>, name: string): Issue[] {
  const [kind, keys = []] = Object.entries(excluded).find(([key]) => key in service) ?? [];
  const clashes = keys.filter((key) => key in service).map((key) => ({ key, message: `cannot stand beside ${kind}` }));
  if (name === "web" && kind === "preset") clashes.push({ key: kind, message: "cannot be the main service" });
  return clashes.map(({ key, message }) => ({ path: ["services", name, key], message }));
}

function portOf(service: unknown): unknown {
  const { port, preset } = fields(service);
  return port ?? new Map<unknown, number>(Object.entries(presetPorts)).get(preset);
}

function serviceIssues(services: Record<string, unknown>): Issue[] {
  const names = Object.keys(services);
  if (names.length > maxServices) return [{ path: ["services"], message: `must be at most ${maxServices} services` }];
  const needsOf = (name: unknown) => items(fields(services[String(name)]).needs);
  return names.flatMap((name) => {
    const path = ["services", name, "needs"];
    const reachable = new Set(needsOf(name));
    for (const need of reachable) for (const next of needsOf(need)) reachable.add(next);
    const port = portOf(services[name]);
    const rival = names
      .slice(0, names.indexOf(name))
      .find((other) => port !== undefined && portOf(services[other]) === port);
    return [
      ...clashesIn(fields(services[name]), name),
      ...(rival
        ? [{ path: ["services", name, "port"], message: `is the port of "${rival}" too, and they share localhost` }]
        : []),
      ...needsOf(name).flatMap((need, index) => unknownName(need, names, "service", [...path, index])),
      ...(reachable.has(name) ? [{ path, message: `leads back to "${name}", so it could never start` }] : []),
    ];
  });
}

const savedBy = (step: unknown) =>
  [step, ...items(fields(step).parallel)].flatMap((part) => Object.keys(fields(fields(part).save)));

function stepIssues(steps: unknown, path: Path, services: string[], savedBefore: string[]): Issue[] {
  const saved = [...savedBefore];
  return items(steps).flatMap((step, index) => {
    // In a command, a name that no step saved is the shell's own.
    const { run: _command, start: _server, ...rest } = fields(step);
    const upgradesAgain = rest.upgrade && items(steps).findIndex((one) => fields(one).upgrade) < index;
    const issues = [
      ...(upgradesAgain ? [{ path: [...path, index], message: "upgrades a second time" }] : []),
      ...unknownName(rest.service, services, "service", [...path, index, "service"]),
      ...variablesIn(rest).flatMap((name) => unknownName(name, saved, "saved variable", [...path, index])),
    ];
    saved.push(...savedBy(step));
    return issues;
  });
}
