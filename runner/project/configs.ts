import { type Config, configFileNames } from "../../crds/config.ts";
import {
  formatProblems,
  overlayConfig,
  type ParsedConfig,
  type Problem,
  parseConfigFile,
} from "../../crds/config-file.ts";
import { type Reason, RunError } from "../../crds/verdict.ts";
import { maxYamlBytes } from "../../crds/yaml-file.ts";
import { plural } from "../../lib/text.ts";
import type { Source, Sources } from "./source.ts";

export interface ConfigChoice {
  /** Serves both sides in place of their files. */
  replacement?: Config;
  /** Laid over each side's file. */
  overlay?: Config;
}

export interface Configs {
  /** A side's own, or the other's when it has none. */
  head: Config;
  base: Config;
  /** What base itself declares. Only this can grant anything, and only this is protected from head's edits. */
  trusted: Config;
  /** Whether head declares anything: deleting the file removes its workflows. */
  headHasOwn: boolean;
  /** Whether head's commit alone is enough to arrive at `head` again. */
  headIsAsCommitted: boolean;
  notes: string[];
}

export async function loadConfigs(sources: Sources, { replacement, overlay }: ConfigChoice): Promise<Configs> {
  if (replacement) {
    return {
      head: replacement,
      base: replacement,
      trusted: replacement,
      headHasOwn: true,
      headIsAsCommitted: false,
      notes: [],
    };
  }
  const [head, base] = await Promise.all([readConfig(sources.head), readConfig(sources.base)]);
  if (head?.problems) {
    // It is the change's fault only when base shows that the file was sound before.
    throw base?.config
      ? configError("HeadConfigInvalid", "This change breaks the config", head.problems)
      : configError("InvalidConfig", "The config is not valid", head.problems);
  }
  if (base?.problems && !head) throw configError("InvalidConfig", "The config on base is not valid", base.problems);

  const laidOver = (config: Config = {}) =>
    orThrow(overlay ? overlayConfig(config, overlay, "spec.config") : { config });
  return {
    head: laidOver(head?.config ?? base?.config),
    base: laidOver(base?.config ?? head?.config),
    trusted: base?.config ? laidOver(base.config) : (overlay ?? {}),
    headHasOwn: head !== undefined || base?.config === undefined,
    headIsAsCommitted: head !== undefined && !overlay,
    notes: base?.problems ? ["The config on base is not valid, so head's was used for both sides."] : [],
  };
}

export function orThrow({ config, problems }: ParsedConfig): Config {
  if (problems) throw configError("InvalidConfig", "The config is not valid", problems);
  return config;
}

export function configError(reason: Reason, opening: string, problems: Problem[]): RunError {
  return new RunError(reason, `${opening} (${plural(problems.length, "problem")}):\n${formatProblems(problems)}`);
}

export async function readConfig(source: Source): Promise<ParsedConfig | undefined> {
  const found = await Promise.all(configFileNames.map(async (origin) => ({ origin, file: await source.file(origin) })));
  const [first, second] = found.filter(({ file }) => file);
  if (!first?.file) return undefined;
  const refuse = (message: string) => ({ problems: [{ origin: first.origin, path: [], message }] });
  if (second) return refuse(`and ${second.origin} both exist. Keep one.`);
  if (first.file.size > maxYamlBytes) return refuse("is larger than the limit of 1 MiB");
  return parseConfigFile(await first.file.read(), first.origin);
}
