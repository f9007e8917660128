import { posix } from "node:path";
import type { PresetName, ServiceConfig } from "../../../crds/config.ts";
import { parseImage } from "../../../lib/image-reference.ts";
import { shellWord } from "../../../lib/shell.ts";

type Env = Record<string, string>;

const presetsByImage: Record<string, PresetName> = {
  "library/postgres": "postgres",
  "pgvector/pgvector": "postgres",
  "library/mysql": "mysql",
  "library/mariadb": "mariadb",
  "library/redis": "redis",
  "valkey/valkey": "redis",
  "library/mongo": "mongodb",
};

export const initFolder = "/docker-entrypoint-initdb.d";

/** The gateway takes their mail under any name, and the `mail` step reads it. */
export const isMailCatcher = (image = ""): boolean =>
  /(^|\/)(mailhog|mailpit|mailcatcher|maildev|smtp4dev|inbucket)$/.test(parseImage(image)?.name ?? "");

/** The preset that does the job of an official database image, unless it is set up in a way that the preset is not. */
export function presetFor(image: string | undefined, env: Env, mountTargets: string[]): PresetName | undefined {
  const preset = presetsByImage[parseImage(image ?? "")?.name ?? ""];
  const isSetUp =
    Object.keys(env).some((name) => name.startsWith("MONGO_INITDB_ROOT")) ||
    mountTargets.some((path) => path.startsWith(initFolder));
  return preset === "mongodb" && isSetUp ? undefined : preset;
}

/** The variables with which a preset takes the logins that the image would. */
export function presetEnv(preset: PresetName, env: Env, command: string[] = []): Env {
  if (preset === "postgres") return { POSTGRES_USER: "postgres", ...env };
  const password = /--requirepass[= ]+["']?([^\s"']+)/.exec(command.join(" "))?.[1];
  return preset === "redis" && password && !password.startsWith("$") ? { ...env, REDIS_PASSWORD: password } : env;
}

/** Runs what the image's entrypoint would find in its folder for first starts. `files` are the project's. */
export function initSeed(preset: PresetName, mounts: Env, files: string[]): ServiceConfig["seed"] {
  const client = preset === "postgres" ? "psql -q -v ON_ERROR_STOP=1" : '"$(command -v mariadb || command -v mysql)"';
  const commands = Object.entries(mounts)
    .flatMap(([target, from]) =>
      files
        .filter((file) => `${file}/`.startsWith(`${from}/`))
        .map((file) => ({ file, path: target + file.slice(from.length) })),
    )
    .filter(({ path }) => posix.dirname(path) === initFolder)
    .sort((a, b) => (a.path < b.path ? -1 : 1))
    .flatMap(({ file, path }) => {
      const word = shellWord(`./${file}`);
      if (path.endsWith(".sh")) return [`bash ${word}`];
      if (path.endsWith(".sql.gz")) return [`gunzip -c ${word} | ${client}`];
      return path.endsWith(".sql") ? [`${client} <${word}`] : [];
    });
  return commands.join(" && ") || undefined;
}
