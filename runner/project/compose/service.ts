import { posix } from "node:path";
import { split } from "shlex";
import { isMap } from "../../../crds/lenient-read.ts";
import type { WrittenService } from "./schema.ts";

type Pairs = Record<string, string | null>;

/** A compose service in one form, however it was written. Its paths start at the project's folder. */
export interface ComposeService {
  image?: string;
  build?: { context?: string; dockerfile?: string; target?: string; args?: Pairs };
  entrypoint?: string[];
  command?: string[];
  working_dir?: string;
  user?: string;
  environment?: Pairs;
  env_file?: { path: string; required: boolean }[];
  ports?: { published?: number; target: number }[];
  expose?: number[];
  depends_on?: Record<string, { condition?: string; required?: string }>;
  /** Each other service, and the name that it gets. */
  links?: [string, string][];
  /** As Docker keeps it, with NONE, CMD or CMD-SHELL first. */
  healthcheck?: string[];
  /** By the path in the container. */
  volumes?: Record<string, Volume>;
  tmpfs?: string[];
  secrets?: FileUse[];
  configs?: FileUse[];
  container_name?: string;
  hostname?: string;
  /** Only the aliases. */
  networks?: string[];
  profiles?: string[];
  privileged?: boolean;
  use_api_socket?: boolean;
}

/** With neither, a volume that has no name. */
export type Volume = { path?: string; name?: string };
export type FileUse = { source: string; target: string };

/** A mistake in the value of one key. */
export class KeyError extends Error {
  readonly key: string;

  constructor(key: string, message: string) {
    super(message);
    this.key = key;
  }
}

const maxPortsInRange = 20;

export const pathFrom = (dir: string, path: string): string =>
  /^([/~]|\w+:\/\/|git@)/.test(path) ? path : posix.join(dir, path.replaceAll("\\", "/")).replace(/(.)\/$/, "$1");

export const isOutside = (path: string): boolean => /^([/~]|\.\.(\/|$)|\w+:\/\/|git@)/.test(path);

/** `dir` is the folder that its relative paths start from. A key that was not written stays absent. */
export function normalise(written: WrittenService, dir: string): ComposeService {
  const { image, working_dir, user, container_name, hostname, profiles, build, depends_on, env_file, tmpfs } = written;
  const uses = (folder: string) => (use: NonNullable<WrittenService["secrets"]>[number]) => {
    const { source, target = source } = typeof use === "string" ? { source: use, target: use } : use;
    return { source, target: posix.resolve(folder, target) };
  };
  const service: ComposeService = {
    ...{ image, working_dir, user, container_name, hostname, profiles },
    build: build === undefined ? undefined : buildOf(typeof build === "string" ? { context: build } : build, dir),
    entrypoint: wordsOf("entrypoint", written.entrypoint),
    command: wordsOf("command", written.command),
    environment: written.environment && pairsOf(written.environment),
    env_file: listOf(env_file)?.map((file) => {
      const { path, required } = typeof file === "string" ? { path: file, required: "true" } : file;
      return { path: pathFrom(dir, path), required: required !== "false" };
    }),
    ports: written.ports?.flatMap(portsOf),
    expose: written.expose?.flatMap((port) => portsOf(port).map(({ target }) => target)),
    depends_on: Array.isArray(depends_on) ? Object.fromEntries(depends_on.map((name) => [name, {}])) : depends_on,
    links: written.links?.map((link) => link.split(":")).map(([name = "", alias = name]) => [name, alias]),
    healthcheck: healthOf(written.healthcheck),
    volumes: written.volumes && Object.fromEntries(written.volumes.map((volume) => volumeOf(volume, dir))),
    tmpfs: listOf(tmpfs)?.map((path) => path.replace(/:.*/, "")),
    secrets: written.secrets?.map(uses("/run/secrets")),
    configs: written.configs?.map(uses("/")),
    networks: written.networks && Object.values(written.networks).flatMap(aliasesOf),
    privileged: written.privileged === undefined ? undefined : isTrue(written.privileged),
    use_api_socket: written.use_api_socket === undefined ? undefined : isTrue(written.use_api_socket),
  };
  return JSON.parse(JSON.stringify(service));
}

const isTrue = (text = "") => /^(true|yes|on|y)$/i.test(text);
const listOf = <T>(value: T[] | string | undefined) => (typeof value === "string" ? [value] : value);
const aliasesOf = (network: unknown) =>
  isMap(network) && Array.isArray(network.aliases) ? network.aliases.map(String) : [];

function buildOf({ context, args, ...rest }: Exclude<WrittenService["build"], string | undefined>, dir: string) {
  return { ...rest, context: context === undefined ? undefined : pathFrom(dir, context), args: args && pairsOf(args) };
}

function wordsOf(key: string, words: string[] | string | undefined): string[] | undefined {
  try {
    return typeof words === "string" ? split(words) : words;
  } catch {
    throw new KeyError(key, "has a quote that is never closed");
  }
}

function pairsOf(pairs: string[] | Pairs): Pairs {
  if (!Array.isArray(pairs)) return pairs;
  return Object.fromEntries(
    pairs.map((pair) => (/^([^=]*)=(.*)$/s.exec(pair)?.slice(1) ?? [pair, null]) as [string, string | null]),
  );
}

function healthOf({ test, disable }: WrittenService["healthcheck"] = {}): string[] | undefined {
  if (isTrue(disable)) return ["NONE"];
  return typeof test === "string" ? ["CMD-SHELL", test] : test;
}

/** UDP ports are left out, since nothing waits for them and no step can use them. */
function portsOf(port: NonNullable<WrittenService["ports"]>[number]): NonNullable<ComposeService["ports"]> {
  const text = typeof port === "string" ? port : `${port.published ?? ""}:${port.target}/${port.protocol ?? "tcp"}`;
  const [, outer, first, last = first, protocol = "tcp"] =
    /^(?:(?:.+:)?(?:(\d+)(?:-\d+)?)?:)?(\d+)(?:-(\d+))?(?:\/(\w+))?$/.exec(text.trim()) ?? [];
  if (
    !(Number(first) > 0) ||
    [Number(outer) + Number(last) - Number(first), first, last].some((number) => Number(number) > 65_535)
  ) {
    throw new KeyError("ports", `has "${text}", which is no port. Write it as 8080:80`);
  }
  const length = protocol.toLowerCase() === "tcp" ? Math.min(Number(last) - Number(first) + 1, maxPortsInRange) : 0;
  return Array.from({ length }, (_, index) => ({
    published: Number(outer) > 0 ? Number(outer) + index : undefined,
    target: Number(first) + index,
  }));
}

function volumeOf(volume: NonNullable<WrittenService["volumes"]>[number], dir: string): [string, Volume] {
  const parts = typeof volume === "string" ? volume.split(":") : [];
  const hasSource = parts[1]?.startsWith("/");
  const {
    source,
    target = "",
    type,
  } = typeof volume === "string"
    ? { source: hasSource ? parts[0] : undefined, target: parts[hasSource ? 1 : 0], type: undefined }
    : volume;
  if (!target.startsWith("/"))
    throw new KeyError("volumes", `has "${parts.join(":") || target}", which gives no absolute path in the container`);
  const isBind = source && (type === "bind" || /^[./~]/.test(source));
  return [posix.resolve(target), isBind ? { path: pathFrom(dir, source) } : { name: source }];
}

const appended = new Set(["env_file", "ports", "expose", "links", "tmpfs", "secrets", "configs", "networks"]);

/** As Compose lays one file, or an `extends`, over another. */
export function layOver(under: ComposeService, over: ComposeService): ComposeService {
  const combine = (key: string, a: unknown, b: unknown): unknown => {
    if (Array.isArray(a) && Array.isArray(b)) return appended.has(key) ? [...a, ...b] : b;
    if (!isMap(a) || !isMap(b)) return b;
    if (key === "volumes") return { ...a, ...b };
    return { ...a, ...Object.fromEntries(Object.keys(b).map((inner) => [inner, combine(inner, a[inner], b[inner])])) };
  };
  return combine("", under, over) as ComposeService;
}
