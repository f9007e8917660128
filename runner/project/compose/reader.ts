import { posix } from "node:path";
import { z } from "zod";
import { isMap, lenientRead, type Path } from "../../../crds/lenient-read.ts";
import { type Locate, maxYamlBytes, type Problem, parseYamlFile } from "../../../crds/yaml-file.ts";
import { formatBytes } from "../../../lib/bytes.ts";
import { InterpolationError, interpolate } from "../../../lib/interpolate.ts";
import { hint, suggest } from "../../../lib/suggest.ts";
import type { Source } from "../source.ts";
import { buildSchema, ignoredKeys, serviceSchema, type WrittenService } from "./schema.ts";
import { type ComposeService, isOutside, KeyError, layOver, normalise, pathFrom } from "./service.ts";

export const maxFiles = 30;
/** In one file, whether they run or not. */
export const maxWrittenServices = 500;
const maxDepth = 10;
const honouredKeys = Object.keys(serviceSchema.shape);
const sharedFiles = z.record(z.string(), z.record(z.string(), z.unknown()).nullable()).optional();
const fileSchema = z.object({
  services: z.record(z.string(), z.record(z.string(), z.unknown()).nullable()).optional(),
  include: z.array(z.unknown()).optional(),
  secrets: sharedFiles,
  configs: sharedFiles,
  ...Object.fromEntries(
    ["version", "name", "networks", "volumes", "models"].map((key) => [key, z.unknown().optional()]),
  ),
});

interface ComposeFile {
  origin: string;
  value: z.infer<typeof fileSchema>;
  locate: Locate;
}

/** Reads compose files into one set of services, and collects every mistake in them. */
export class ComposeReader {
  readonly services = new Map<string, ComposeService>();
  /** The file behind each of `secrets.NAME` and `configs.NAME`. */
  readonly sharedFiles = new Map<string, string>();
  readonly problems: Problem[] = [];
  /** For each service: its keys that are not honoured, and why. */
  readonly ignored = new Map<string, Map<string, string>>();
  readonly unsetVariables = new Set<string>();
  readonly #source: Source;
  readonly #variables: Map<string, string>;
  readonly #skipped: string[];
  readonly #places = new Map<string, ComposeFile[]>();
  readonly #parsed = new Map<string, ComposeFile | undefined>();
  #filesRead = 0;

  constructor(source: Source, variables: Record<string, string>, skipped: string[]) {
    this.#source = source;
    this.#variables = new Map(Object.entries(variables));
    this.#skipped = skipped;
  }

  /** Lays a file over those before it. Its relative paths start from `dir`. `includers` are the files that led to it. */
  async add(path: string, dir: string, includers: string[] = []): Promise<void> {
    const file = await this.#open(path);
    if (!file) return;
    const chain = [...includers, posix.normalize(path)];
    for (const [index, entry] of (file.value.include ?? []).entries()) {
      const paths = [isMap(entry) ? entry.path : entry].flat().map((one) => pathFrom(dir, String(one)));
      for (const one of paths) {
        if (chain.includes(one))
          return this.#complainAt(file, ["include", index], `leads back to ${one}, so it would never end`);
        if (this.#filesRead <= maxFiles) await this.add(one, posix.dirname(paths[0] ?? one), chain);
      }
    }
    for (const section of ["secrets", "configs"] as const) {
      for (const [name, shared] of Object.entries(file.value[section] ?? {})) {
        const given = this.#filledIn(file, shared?.file, [section, name, "file"]);
        if (typeof given === "string") this.sharedFiles.set(`${section}.${name}`, pathFrom(dir, given));
      }
    }
    for (const name of Object.keys(file.value.services ?? {})) {
      this.#places.set(name, [file, ...(this.#places.get(name) ?? [])]);
      const service = this.#skipped.includes(name) ? {} : await this.#service(file, name, dir, name);
      this.services.set(name, layOver(withoutReplaced(this.services.get(name) ?? {}, file, name), service));
    }
  }

  /** At the last file that gives this key of the service. */
  complain(name: string, key: string | undefined, message: string): void {
    const files = this.#places.get(name) ?? [];
    const file = files.find(({ value }) => key && value.services?.[name]?.[key] !== undefined) ?? files.at(-1);
    if (file) this.#complainAt(file, ["services", name, ...(key ? [key] : [])], message);
  }

  ignore(name: string, key: string, reason: string): void {
    this.ignored.set(name, (this.ignored.get(name) ?? new Map()).set(key, reason));
  }

  /** Each use of a file counts towards the limit, but it is parsed once. */
  async #open(origin: string): Promise<ComposeFile | undefined> {
    if (++this.#filesRead > maxFiles)
      return void this.problems.push({ origin, path: [], message: `is one more than the limit of ${maxFiles} files` });
    if (!this.#parsed.has(origin)) this.#parsed.set(origin, await this.#parse(origin));
    return this.#parsed.get(origin);
  }

  async #parse(origin: string): Promise<ComposeFile | undefined> {
    const refuse = (message: string) => void this.problems.push({ origin, path: [], message });
    const file = isOutside(origin) ? undefined : await this.#source.file(posix.normalize(origin));
    if (!file) return refuse("is not a file of the project");
    if (file.size > maxYamlBytes) return refuse(`is larger than the limit of ${formatBytes(maxYamlBytes)}`);
    const customTags = [{ tag: "!reset", resolve: () => null }];
    const { value, locate, problems } = parseYamlFile(await file.read(), origin, fileSchema, { customTags });
    if (problems) return void this.problems.push(...problems);
    if (Object.keys(value.services ?? {}).length > maxWrittenServices)
      return refuse(`has more than the limit of ${maxWrittenServices} services`);
    return { origin, value, locate };
  }

  /** `owner` is the service that is being read, which may extend this one. */
  async #service(file: ComposeFile, name: string, dir: string, owner: string, depth = 0): Promise<ComposeService> {
    const path = ["services", name];
    const honoured = this.#filledIn(file, this.#honoured(file, name, owner), path);
    const { value, issues } = lenientRead(
      serviceSchema,
      honoured,
      (inner) => file.locate([...path, ...inner]).spelling,
    );
    for (const issue of issues) this.#complainAt(file, [...path, ...issue.path], issue.message);
    if (issues.length > 0) return {};
    const written = value as WrittenService;
    try {
      return layOver(
        withoutReplaced(await this.#extended(file, written, dir, owner, depth), file, name),
        normalise(written, dir),
      );
    } catch (error) {
      if (!(error instanceof KeyError)) throw error;
      this.#complainAt(file, [...path, error.key], error.message);
      return {};
    }
  }

  async #extended(
    file: ComposeFile,
    written: WrittenService,
    dir: string,
    owner: string,
    depth: number,
  ): Promise<ComposeService> {
    if (written.extends === undefined) return {};
    if (depth === maxDepth) throw new KeyError("extends", "leads back to itself");
    const { service, file: other } =
      typeof written.extends === "string" ? { service: written.extends, file: undefined } : written.extends;
    const from = other ? await this.#open(pathFrom(dir, other)) : file;
    if (!from) return {};
    const known = Object.keys(from.value.services ?? {});
    if (!known.includes(service))
      throw new KeyError("extends", `names "${service}", which is not a service. ${hint(service, known)}`);
    return this.#service(from, service, other ? posix.dirname(from.origin) : dir, owner, depth + 1);
  }

  #honoured(file: ComposeFile, name: string, owner: string): Record<string, unknown> {
    const keep = (fields: Record<string, unknown>, known: string[], ignore: (key: string) => void) => {
      for (const key of Object.keys(fields)) if (!known.includes(key) && !key.startsWith("x-")) ignore(key);
      return Object.fromEntries(Object.entries(fields).filter(([key]) => known.includes(key)));
    };
    const service = keep(file.value.services?.[name] ?? {}, honouredKeys, (key) => {
      const meant = ignoredKeys.has(key) ? undefined : suggest(key, honouredKeys);
      if (meant) this.#complainAt(file, ["services", name, key], `is not a key of Compose. Did you mean "${meant}"?`);
      else this.ignore(owner, key, ignoredKeys.get(key) ?? "Trialrun does not know this key");
    });
    if (!isMap(service.build)) return service;
    const reason = "a build takes only context, dockerfile, target and args";
    return {
      ...service,
      build: keep(service.build, Object.keys(buildSchema.shape), (key) => this.ignore(owner, `build.${key}`, reason)),
    };
  }

  #filledIn(file: ComposeFile, value: unknown, path: Path): unknown {
    if (Array.isArray(value)) return value.map((item, index) => this.#filledIn(file, item, [...path, index]));
    if (isMap(value)) {
      return Object.fromEntries(
        Object.entries(value).map(([key, item]) => [key, this.#filledIn(file, item, [...path, key])]),
      );
    }
    if (typeof value !== "string") return value;
    try {
      return interpolate(value, {
        get: (name) => this.#variables.get(name),
        onUnset: (name) => this.unsetVariables.add(name),
      });
    } catch (error) {
      if (!(error instanceof InterpolationError)) throw error;
      const cure = error.message.startsWith("needs") ? ". Set it under compose.env in trialrun.yaml" : "";
      this.#complainAt(file, path, error.message + cure);
      return "1";
    }
  }

  #complainAt({ origin, locate }: ComposeFile, path: Path, message: string): void {
    this.problems.push({ origin, line: locate(path).line, path, message });
  }
}

/** Drops what a file marks with `!reset` or `!override`. */
function withoutReplaced(service: ComposeService, { locate }: ComposeFile, name: string): ComposeService {
  const stays = (...path: Path) => !["!reset", "!override"].includes(locate(["services", name, ...path]).tag ?? "");
  const environment = Object.entries(service.environment ?? {}).filter(([key]) => stays("environment", key));
  const whole = { ...service, environment: Object.fromEntries(environment) };
  return Object.fromEntries(Object.entries(whole).filter(([key]) => stays(key)));
}
