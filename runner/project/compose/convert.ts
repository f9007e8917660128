import { posix } from "node:path";
import { imageSchema, type PresetName, presetPorts, type ServiceConfig } from "../../../crds/config.ts";
import { merge } from "../../../crds/config-file.ts";
import { isMadeByCi } from "../../../crds/service-kind.ts";
import { shellWord } from "../../../lib/shell.ts";
import type { DeclaredService } from "../declared.ts";
import type { Folder } from "../detect/folder.ts";
import { usualDockerfile } from "./app.ts";
import type { ComposeProject } from "./compose.ts";
import { filesOf, type ServiceFiles } from "./files.ts";
import { portSettingsOf } from "./ports.ts";
import type { ComposeReader } from "./reader.ts";
import { type ComposeService, isOutside } from "./service.ts";
import { initFolder, initSeed, presetEnv, presetFor } from "./stand-ins.ts";
import { readVariables } from "./variables.ts";

type Env = Record<string, string>;

export interface Conversion extends ComposeProject {
  reader: ComposeReader;
  chosen: Map<string, ComposeService>;
  /** Of the first compose file. */
  dir: string;
  variables: Env;
  /** Services whose published image the branch replaces. */
  apps: string[];
  notes: string[];
}

interface Parts {
  name: string;
  service: ComposeService;
  env: Env;
  files: ServiceFiles;
  isJob: boolean;
}

/** DNS ignores case, and a name that Trialrun cannot take stays as an alias. */
export const nameOf = (name: string): string =>
  name
    .toLowerCase()
    .replace(/[^a-z0-9_-]/g, "-")
    .replace(/^(?![a-z])/, "s-")
    .slice(0, 40);

/** One compose service as Trialrun runs it. `own` is what trialrun.yaml says of it, and wins. */
export async function convert(
  name: string,
  service: ComposeService,
  own: ServiceConfig,
  context: Conversion,
): Promise<DeclaredService> {
  const { reader, chosen } = context;
  for (const key of ["privileged", "use_api_socket"] as const) {
    if (service[key])
      reader.complain(name, key, `is refused, since it would open the sandbox. Add ${name} to compose.skip`);
  }
  const others = [...chosen.values()];
  const isJob = others.some(({ depends_on }) => depends_on?.[name]?.condition === "service_completed_successfully");
  const parts = {
    name,
    service,
    isJob,
    env: await envOf(name, service, context),
    files: filesOf(name, service, context),
  };
  const linked = others.flatMap(({ links = [] }) => links.filter(([to]) => to === name).map(([, alias]) => alias));
  const names = [name, service.container_name, service.hostname, ...(service.networks ?? []), ...linked];
  const needs = [...Object.keys(service.depends_on ?? {}), ...(service.links ?? []).map(([to]) => to)];
  const common = {
    needs: [...new Set(needs.filter((need) => chosen.has(need)).map(nameOf))],
    aliases: [...new Set(names.flatMap((one) => one?.toLowerCase() ?? []))].filter((one) => one !== nameOf(name)),
  };
  return merge({ ...common, ...(await wayToRun(parts, own, context)) }, own) as DeclaredService;
}

async function wayToRun(parts: Parts, own: ServiceConfig, context: Conversion): Promise<DeclaredService> {
  const { name, service, env, files } = parts;
  const build = buildOf(name, service, context);
  const isCustom =
    own.install !== undefined || own.build !== undefined || own.start !== undefined || own.job !== undefined;
  const preset =
    own.preset ??
    (build || isCustom || runsClient(parts) ? undefined : presetFor(service.image, env, Object.keys(files.mounts)));
  if (preset) return asPreset(preset, parts, context);
  if (own.dockerfile || isMadeByCi(own))
    return { ...asImage(parts), dir: build?.dir, ...(own.dockerfile && { args: build?.args }) };
  if (isCustom) return fromSource(parts, build?.dir ?? ".", context);
  if (build?.dockerfile && context.abilities.builds && !own.image) return { ...asImage(parts), ...build };
  if (build) {
    if (build.dockerfile)
      context.notes.push(`Compose: ${name} runs from the source, since Dockerfiles are not built here.`);
    return fromSource(
      withExposed(parts, context.root.text(build.dockerfile ?? "")),
      sourceFolder(build, context.root),
      context,
    );
  }
  if (!service.image) context.reader.complain(name, undefined, "has neither image nor build");
  else if (!imageSchema.safeParse(service.image).success)
    context.reader.complain(name, "image", `is "${service.image}", which is no image`);
  return { ...asImage(parts), image: service.image };
}

/** A database's image is also where its client comes from. */
const runsClient = ({ isJob, service: { entrypoint = [], command = [] } }: Parts) =>
  isJob ||
  /^(psql|pg_\w+|mysql(dump)?|mariadb(-dump)?|redis-cli|mongo(sh|import|restore))$/.test(
    [...entrypoint, ...command][0] ?? "",
  );

/** A service that runs its image's command listens where the Dockerfile says. */
function withExposed(parts: Parts, dockerfile: string): Parts {
  const { command, expose = [] } = parts.service;
  const port = Number([...dockerfile.matchAll(/^\s*EXPOSE\s+(\d+)/gim)].at(-1)?.[1]);
  return command || !port ? parts : { ...parts, service: { ...parts.service, expose: [...expose, port] } };
}

/** In a monorepo the context is often the whole project, and the service lies beside its Dockerfile. */
function sourceFolder({ dir, dockerfile }: { dir: string; dockerfile?: string }, root: Folder): string {
  const beside = posix.dirname(dockerfile ?? "");
  return dockerfile && root.within(beside).first("package.json", "pyproject.toml", "requirements.txt", "go.mod")
    ? beside
    : dir;
}

function buildOf(
  name: string,
  service: ComposeService,
  { reader, chosen, root, dir, apps, variables, notes }: Conversion,
) {
  // Services often share the image that one of them builds.
  const maker = [...chosen.values()].find(({ build, image }) => build && image && image === service.image);
  const build = service.build ?? maker?.build;
  if (!build) {
    if (!apps.includes(name)) return undefined;
    notes.push(`Compose: the branch takes the place of ${service.image} as ${name}.`);
    return { dir: ".", dockerfile: usualDockerfile(root) };
  }
  const { context = dir, dockerfile = "Dockerfile", target, args = {} } = build;
  const path = posix.join(context, dockerfile);
  if (isOutside(context) || isOutside(path))
    reader.complain(name, "build", `leaves the project, to ${isOutside(context) ? context : path}`);
  else if (!root.has(path)) reader.complain(name, "build", `needs ${path}, which is not a file of the project`);
  return { dir: context, dockerfile: path, target, args: settled(args, variables) };
}

/** A name with no value takes that of the variable, or is left unset. */
const settled = (pairs: Record<string, string | null>, variables: Env): Env =>
  Object.fromEntries(
    Object.entries(pairs).flatMap(([name, given]) => {
      const value = given ?? (Object.hasOwn(variables, name) ? variables[name] : undefined);
      return value === undefined ? [] : [[name, value]];
    }),
  );

async function envOf(
  name: string,
  service: ComposeService,
  { source, reader, variables, notes }: Conversion,
): Promise<Env> {
  const env: Env = {};
  for (const { path, required } of service.env_file ?? []) {
    const file = isOutside(path) ? undefined : await readVariables(source, path, variables);
    if (file && file.path !== path) notes.push(`Compose: ${file.path} stands in for ${posix.basename(path)}.`);
    if (!file && required) reader.ignore(name, `env_file ${path}`, "git has neither the file nor an example of it");
    Object.assign(env, file?.values);
  }
  return { ...env, ...settled(service.environment ?? {}, variables) };
}

function asImage({ service, env, files, isJob }: Parts): DeclaredService {
  const { entrypoint, command, working_dir: workdir, user } = service;
  const hasNoCheck = service.healthcheck?.[0] === "NONE";
  return {
    isImage: true,
    isJob,
    hasNoCheck,
    entrypoint,
    command,
    workdir,
    user,
    env,
    ...files,
    ...(!isJob && portSettingsOf(service)),
  };
}

/** The commands are detected, except for one that the compose file gives. */
function fromSource({ name, service, env, files, isJob }: Parts, dir: string, { reader }: Conversion): DeclaredService {
  const reason = "the service runs from the source";
  for (const key of ["working_dir", "user"] as const) if (service[key]) reader.ignore(name, key, reason);
  if (Object.keys(files.mounts).length + files.data.length > 0) reader.ignore(name, "volumes", reason);
  const inSource = (value: string) =>
    Object.hasOwn(files.mounts, value) ? posix.relative(`/${dir}`, `/${files.mounts[value]}`) : value;
  const words = [...(service.entrypoint ?? []), ...(service.command ?? [])];
  // Options alone are meant for the image's entrypoint.
  const command = /^[^-]/.test(words[0] ?? "") ? words.map(shellWord).join(" ") : undefined;
  if (isJob && !command)
    reader.complain(
      name,
      undefined,
      "is a job whose command only its image knows. Give it a command, or run in a cluster that builds Dockerfiles",
    );
  const { ready, ...ports } = portSettingsOf(service);
  const needsImage = typeof ready === "object" && /^'?\/(?!bin\/(ba)?sh\b)/.test(ready.run);
  if (needsImage) reader.ignore(name, "healthcheck", reason);
  return {
    detects: true,
    dir,
    env: Object.fromEntries(Object.entries(env).map(([key, value]) => [key, inSource(value)])),
    ...(isJob
      ? { job: command }
      : { ...(command && { start: command }), ...ports, ready: needsImage ? undefined : ready }),
  };
}

async function asPreset(
  preset: PresetName,
  { name, service, env, files }: Parts,
  { source, root, reader }: Conversion,
): Promise<DeclaredService> {
  const reason = "a preset runs the database";
  for (const key of ["command", "entrypoint", "user"] as const) if (service[key]) reader.ignore(name, key, reason);
  for (const target of Object.keys(files.mounts)) {
    if (!target.startsWith(initFolder) && !Object.values(env).includes(target))
      reader.ignore(name, `volumes ${target}`, reason);
  }
  const given = { ...env };
  for (const [key, path] of Object.entries(env)) {
    const file =
      key.endsWith("_FILE") && Object.hasOwn(files.mounts, path) && (await source.file(files.mounts[path] ?? ""));
    if (file && file.size < 4096) given[key.replace(/_FILE$/, "")] = String(await file.read()).trim();
  }
  const publish = Object.entries(portSettingsOf(service).publish ?? {}).filter(
    ([, port]) => port === presetPorts[preset],
  );
  return {
    preset,
    image: service.image,
    env: presetEnv(preset, given, service.command),
    seed: initSeed(preset, files.mounts, root.paths),
    publish: Object.fromEntries(publish),
  };
}
