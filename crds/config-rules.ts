import { hint } from "../lib/suggest.ts";
import { maxServices, presetPorts } from "./config.ts";
import { type Issue, isMap, type Path } from "./lenient-read.ts";
import { isStock } from "./service-kind.ts";
import { variablesIn } from "./variables.ts";

/** Each costs a search for the name that was meant. */
const maxUnsavedInStep = 10;

// The rules run on configs of a wrong shape too, so that all mistakes are reported at once.
const fields = (value: unknown) => (isMap(value) ? value : {});
const items = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

/** Mistakes that no single key shows: names that refer to nothing, duplicates and cycles. */
export function configRules(config: unknown): Issue[] {
  const { compose, services } = fields(config);
  const declared = Object.entries(fields(services));
  const mayDetectWeb = declared.every(([name, service]) => isStock(name, fields(service)));
  // The names in a compose file are not known yet.
  const names = compose ? undefined : [...declared.map(([name]) => name), ...(mayDetectWeb ? ["web"] : [])];
  return [...keyIssues(fields(services)), ...nameIssues(config, names)];
}

/** Without `serviceNames`, any name passes for a service's. */
export function nameIssues(config: unknown, serviceNames: string[] | undefined): Issue[] {
  const { services, users, workflows } = fields(config);
  return [
    ...(serviceNames ? needIssues(fields(services)) : []),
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

function unknownName(name: unknown, known: string[] | undefined, noun: string, path: Path): Issue[] {
  if (typeof name !== "string" || !known || known.includes(name)) return [];
  return [{ path, message: `names "${name}", which is not a ${noun}. ${hint(name, known)}` }];
}

/** The keys that make no sense beside another. */
const excluded = {
  preset: [
    "install",
    "build",
    "migrate",
    "start",
    "job",
    "ready",
    "test",
    "lint",
    "programs",
    "main",
    "dockerfile",
    "entrypoint",
    "command",
    "mounts",
  ],
  job: ["migrate", "start", "port", "ready"],
  dockerfile: ["image", "install", "build"],
  entrypoint: ["install", "build", "start", "job"],
  command: ["install", "build", "start", "job"],
};

function clashesIn(service: Record<string, unknown>, name: string): Issue[] {
  const clashes = Object.keys(service).flatMap((key) => {
    const [kind] = Object.entries(excluded).find(([kind, keys]) => kind in service && keys.includes(key)) ?? [];
    return kind ? [{ key, message: `cannot stand beside ${kind}` }] : [];
  });
  if (name === "web" && "preset" in service) clashes.push({ key: "preset", message: "cannot be the main service" });
  return clashes.map(({ key, message }) => ({ path: ["services", name, key], message }));
}

function portOf(service: unknown): unknown {
  const { port, preset, publish } = fields(service);
  return (
    Number(Object.keys(fields(publish))[0]) || port || new Map<unknown, number>(Object.entries(presetPorts)).get(preset)
  );
}

function keyIssues(services: Record<string, unknown>): Issue[] {
  const names = Object.keys(services).slice(0, maxServices);
  return names.flatMap((name, index) => {
    const port = portOf(services[name]);
    const rival = names.slice(0, index).find((other) => port !== undefined && portOf(services[other]) === port);
    const message = `is the port of "${rival}" too, and they share localhost`;
    return [
      ...clashesIn(fields(services[name]), name),
      ...(rival ? [{ path: ["services", name, "port"], message }] : []),
    ];
  });
}

function needIssues(services: Record<string, unknown>): Issue[] {
  const names = Object.keys(services);
  if (names.length > maxServices) return [{ path: ["services"], message: `must be at most ${maxServices} services` }];
  const needsOf = (name: unknown) => items(fields(services[String(name)]).needs);
  return names.flatMap((name) => {
    const path = ["services", name, "needs"];
    const reachable = new Set(needsOf(name));
    for (const need of reachable) for (const next of needsOf(need)) reachable.add(next);
    return [
      ...needsOf(name).flatMap((need, index) => unknownName(need, names, "service", [...path, index])),
      ...(reachable.has(name) ? [{ path, message: `leads back to "${name}", so it could never start` }] : []),
    ];
  });
}

const savedBy = (step: unknown) =>
  [step, ...items(fields(step).parallel)].flatMap((part) => Object.keys(fields(fields(part).save)));

function stepIssues(steps: unknown, path: Path, services: string[] | undefined, savedBefore: string[]): Issue[] {
  const saved = new Set(savedBefore);
  return items(steps).flatMap((step, index) => {
    // In a command, a name that no step saved is the shell's own.
    const { run: _command, start: _server, ...rest } = fields(step);
    const upgradesAgain = rest.upgrade && items(steps).findIndex((one) => fields(one).upgrade) < index;
    const issues = [
      ...(upgradesAgain ? [{ path: [...path, index], message: "upgrades a second time" }] : []),
      ...unknownName(rest.service, services, "service", [...path, index, "service"]),
      ...[...new Set(variablesIn(rest))]
        .filter((name) => !saved.has(name))
        .slice(0, maxUnsavedInStep)
        .flatMap((name) => unknownName(name, [...saved], "saved variable", [...path, index])),
    ];
    for (const name of savedBy(step)) saved.add(name);
    return issues;
  });
}
