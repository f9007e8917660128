import { posix } from "node:path";
import type { ComposeConfig, Config } from "../../../crds/config.ts";
import type { Problem } from "../../../crds/yaml-file.ts";
import { InterpolationError } from "../../../lib/interpolate.ts";
import { hint } from "../../../lib/suggest.ts";
import type { Abilities, DeclaredService } from "../declared.ts";
import { composeFileNames } from "../declared.ts";
import type { Folder } from "../detect/folder.ts";
import type { Source } from "../source.ts";
import { publishedApps } from "./app.ts";
import { convert, nameOf } from "./convert.ts";
import { ComposeReader } from "./reader.ts";
import type { ComposeService } from "./service.ts";
import { isMailCatcher, presetFor } from "./stand-ins.ts";
import { readVariables } from "./variables.ts";

export type Composed =
  { services: Record<string, DeclaredService>; notes: string[]; problems?: undefined } | { problems: Problem[] };

export interface ComposeProject {
  source: Source;
  root: Folder;
  abilities: Abilities;
}

/** The services of a config's compose files, with the config's own laid over them. */
export async function composeServices(
  { compose, services: own = {} }: Config,
  project: ComposeProject,
): Promise<Composed> {
  const settings = typeof compose === "object" ? compose : typeof compose === "string" ? { files: [compose] } : {};
  const { files = usualFiles(project.root), skip = [] } = settings;
  const [first] = files;
  if (!first) return refuse("compose", `finds none of ${composeFileNames.join(", ")}. Give the file's path`);
  const dir = posix.dirname(first);
  try {
    const dotEnv = await readVariables(project.source, posix.join(dir, ".env"), settings.env ?? {});
    const variables = { PWD: ".", ...dotEnv?.values, ...settings.env };
    const reader = new ComposeReader(project.source, variables, skip);
    for (const file of files) await reader.add(file, dir);
    if (reader.problems.length > 0) return { problems: reader.problems };
    const misnamed = unknownNames(settings, [...reader.services.keys()]);
    if (misnamed.length > 0) return { problems: misnamed };

    const chosen = choose(reader, settings, variables);
    if (chosen.size === 0) return { problems: [{ origin: first, path: [], message: "has no service to start" }] };
    const notes =
      dotEnv && posix.basename(dotEnv.path) !== ".env" ? [`Compose: ${dotEnv.path} stands in for .env.`] : [];
    const apps = settings.app ?? guessApps(chosen, own, project.root);
    const context = { ...project, reader, chosen, dir, variables, apps, notes };
    const services: Record<string, DeclaredService> = {};
    for (const [name, service] of chosen)
      services[nameOf(name)] = await convert(name, service, own[nameOf(name)] ?? {}, context);
    if (reader.problems.length > 0) return { problems: reader.problems };
    return { services: { ...own, ...services }, notes: [...new Set(notes), ...accountOf(reader, chosen)] };
  } catch (error) {
    if (!(error instanceof InterpolationError)) throw error;
    return { problems: [{ origin: first, path: [], message: `reads a file of variables that ${error.message}` }] };
  }
}

const refuse = (key: string, message: string) => ({ problems: [{ origin: "trialrun.yaml", path: [key], message }] });

function usualFiles(root: Folder): string[] {
  const file = root.first(...composeFileNames);
  const override = root.first(...["yaml", "yml"].map((ending) => `${posix.parse(file ?? "").name}.override.${ending}`));
  return file ? [file, ...(override ? [override] : [])] : [];
}

function unknownNames(settings: ComposeConfig, known: string[]): Problem[] {
  // A change may add or remove a service that is skipped, so only a name in `app` has to be there.
  return (settings.app ?? [])
    .filter((name) => !known.includes(name))
    .flatMap((name) => refuse("compose.app", `names "${name}", which is not a service. ${hint(name, known)}`).problems);
}

const isTestRunner = (name: string) => /^(playwright|cypress|e2e|(e2e[-_])?tests?)$/i.test(name);

/** The services that start: those of the active profiles and what they depend on, less what is skipped or stood in for. */
function choose(reader: ComposeReader, { profiles, skip = [] }: ComposeConfig, variables: Record<string, string>) {
  const active = profiles ?? variables.COMPOSE_PROFILES?.split(",") ?? [];
  const isActive = ({ profiles = [] }: ComposeService) =>
    profiles.length === 0 || profiles.some((one) => active.includes(one) || active.includes("*"));
  const names = new Set([...reader.services].filter(([, service]) => isActive(service)).map(([name]) => name));
  for (const name of names) {
    for (const [need, { required }] of Object.entries(reader.services.get(name)?.depends_on ?? {})) {
      if (required === "false") continue;
      if (reader.services.has(need)) names.add(need);
      else
        reader.complain(
          name,
          "depends_on",
          `names "${need}", which is not a service. ${hint(need, [...reader.services.keys()])}`,
        );
    }
  }
  return new Map(
    [...reader.services].filter(
      ([name, { image }]) => names.has(name) && !skip.includes(name) && !isMailCatcher(image) && !isTestRunner(name),
    ),
  );
}

/** Where nothing is built, the one service that is no database is taken for the app, whatever its image is called. */
function guessApps(chosen: Map<string, ComposeService>, own: Config["services"] = {}, root: Folder): string[] {
  const pulled = [...chosen].filter(([, { build, image }]) => !build && !presetFor(image, {}, []));
  const named = publishedApps(new Map(pulled.map(([name, { image = "" }]) => [name, image])), root);
  const buildsNothing =
    [...chosen.values()].every(({ build }) => !build) && Object.keys(own).every((name) => chosen.has(name));
  const [[only, service] = [], ...others] = pulled;
  const mountsFiles = Object.values(service?.volumes ?? {}).some(
    ({ path }) => path && (root.has(path) || root.hasFolder(path)),
  );
  return named.length === 0 && only && others.length === 0 && buildsNothing && !mountsFiles && root.has("Dockerfile")
    ? [only]
    : named;
}

/** What was not done as the files say. */
function accountOf(reader: ComposeReader, chosen: Map<string, ComposeService>): string[] {
  const byReason = new Map<string, string[]>();
  for (const name of chosen.keys()) {
    for (const [key, reason] of reader.ignored.get(name) ?? [])
      byReason.set(reason, [...(byReason.get(reason) ?? []), `${name}.${key}`]);
  }
  const catchers = [...reader.services].filter(([, { image }]) => isMailCatcher(image)).map(([name]) => name);
  const runners = [...reader.services.keys()].filter(isTestRunner);
  const unset = [...reader.unsetVariables];
  return [
    ...(catchers.length > 0
      ? [`Compose: Trialrun takes the mail for ${catchers.join(", ")}, which is not started.`]
      : []),
    ...runners.map((name) => `Compose: ${name} is not started, since it is taken to run tests.`),
    ...(unset.length > 0
      ? [`Compose: taken as empty, since neither .env nor compose.env sets them: ${unset.join(", ")}.`]
      : []),
    ...[...byReason].map(([reason, keys]) => `Compose: not honoured, since ${reason}: ${keys.join(", ")}.`),
  ];
}
