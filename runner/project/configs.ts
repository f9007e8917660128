import { type Config, configFileNames } from "../../crds/config.ts";
import {
  formatProblems,
  overlayConfig,
  type ParsedConfig,
  type Problem,
  parseConfigFile,
} from "../../crds/config-file.ts";
import type { Mocks } from "../../crds/mock.ts";
import type { SideRole } from "../../crds/report.ts";
import { type Reason, RunError } from "../../crds/verdict.ts";
import { maxYamlBytes } from "../../crds/yaml-file.ts";
import { formatBytes } from "../../lib/bytes.ts";
import { plural } from "../../lib/text.ts";
import type { Source, Sources } from "./source.ts";

export interface ConfigChoice {
  /** Serves both sides in place of their files. */
  replacement?: Config;
  /** Laid over each side's file. */
  overlay?: Config;
  /** Laid under all else, so that it only fills gaps. */
  underlay?: Config;
}

/** Its mocks name no file. */
export type LoadedConfig = Omit<Config, "mocks"> & { mocks?: Mocks };

type Loaded = ParsedConfig<LoadedConfig> & { notes?: string[] };

export interface Configs {
  /** A side's own, or the other's when it has none. */
  head: LoadedConfig;
  base: LoadedConfig;
  /** What base itself declares. Only this can grant anything, and only this is protected from head's edits. */
  trusted: LoadedConfig;
  /** Whether head declares anything: deleting the file removes its workflows. */
  headHasOwn: boolean;
  /** Whether head's commit alone is enough to arrive at `head` again. */
  headIsAsCommitted: boolean;
  notes: string[];
}

export async function loadConfigs(sources: Sources, { underlay, ...choice }: ConfigChoice): Promise<Configs> {
  const configs = await loadOwn(sources, choice);
  if (!underlay) return configs;
  const under = orThrow<LoadedConfig>(await withFiles(underlay, "the set-up", [sources.base, sources.head]));
  const filled = (config: LoadedConfig) => orThrow(overlayConfig(under, config, "the set-up"));
  const { head, base, trusted } = configs;
  return { ...configs, head: filled(head), base: filled(base), trusted: filled(trusted), headIsAsCommitted: false };
}

async function loadOwn(sources: Sources, { replacement, overlay }: ConfigChoice): Promise<Configs> {
  // Base first, so that a change cannot rewrite the mocks of a config that is not its own.
  const either = [sources.base, sources.head];
  if (replacement) {
    const loaded = await withFiles(replacement, "--config", either);
    const config = withProviderUsers(orThrow(loaded));
    const notes = loaded.notes ?? [];
    return { head: config, base: config, trusted: config, headHasOwn: true, headIsAsCommitted: false, notes };
  }
  const [head, base] = await Promise.all([readConfig(sources.head), readConfig(sources.base)]);
  if (head?.problems) {
    // It is the change's fault only when base shows that the file was sound before.
    throw base?.config
      ? configError("HeadConfigInvalid", "This change breaks the config", head.problems)
      : configError("InvalidConfig", "The config is not valid", head.problems);
  }
  if (base?.problems && !head) throw configError("InvalidConfig", "The config on base is not valid", base.problems);

  const over = overlay && (await withFiles(overlay, "spec.config", either));
  const laidOver = (config: LoadedConfig = {}) =>
    withProviderUsers(over ? orThrow(overlayConfig(config, orThrow(over), "spec.config")) : config);
  return {
    head: laidOver(head?.config ?? base?.config),
    base: laidOver(base?.config ?? head?.config),
    trusted: base?.config ? laidOver(base.config) : withProviderUsers(over?.config ?? {}),
    headHasOwn: head !== undefined || base?.config === undefined,
    headIsAsCommitted: head !== undefined && !overlay,
    notes: [
      ...(base?.problems ? ["The config on base is not valid, so head's was used for both sides."] : []),
      ...new Set([head, base, over].flatMap((loaded) => loaded?.notes ?? [])),
    ],
  };
}

/** Who can log in on a side: base's users, and the side's own over them. */
export const usersOn = (configs: Configs, side: SideRole = "head"): NonNullable<Config["users"]> => ({
  ...configs.base.users,
  ...configs[side].users,
});

export function orThrow<T extends Config>({ config, problems }: ParsedConfig<T>): T {
  if (problems) throw configError("InvalidConfig", "The config is not valid", problems);
  return config;
}

export function configError(reason: Reason, opening: string, problems: Problem[]): RunError {
  return new RunError(reason, `${opening} (${plural(problems.length, "problem")}):\n${formatProblems(problems)}`);
}

export async function readConfig(source: Source): Promise<Loaded | undefined> {
  const found = await Promise.all(configFileNames.map(async (origin) => ({ origin, file: await source.file(origin) })));
  const [first, second] = found.filter(({ file }) => file);
  if (!first?.file) return undefined;
  const refuse = (message: string) => ({ problems: [{ origin: first.origin, path: [], message }] });
  if (second) return refuse(`and ${second.origin} both exist. Keep one.`);
  if (first.file.size > maxYamlBytes) return refuse(`is larger than the limit of ${formatBytes(maxYamlBytes)}`);
  const { config, problems } = parseConfigFile(await first.file.read(), first.origin);
  return problems ? { problems } : withFiles(config, first.origin, [source]);
}

async function withFiles(config: Config, origin: string, sources: Source[]): Promise<Loaded> {
  if (!config.mocks) return { config };
  // The readers of other tools' files are slow to load, and most projects have no mocks.
  const { loadMocks } = await import("./mocks/load.ts");
  const { mocks, issues, notes } = await loadMocks(config.mocks, sources);
  if (issues.length > 0) return { problems: issues.map((issue) => ({ ...issue, origin })) };
  return { config: { ...config, mocks }, notes };
}

/** Each of `users` gets an account at each mocked login provider. */
function withProviderUsers(config: LoadedConfig): LoadedConfig {
  if (!config.mocks) return config;
  const accounts = Object.fromEntries(Object.keys(config.users ?? {}).map((name) => [name, {}]));
  const hosts = Object.entries(config.mocks).map(([host, rules]) => [
    host,
    rules.map((rule) => (rule.oidc ? { oidc: { ...rule.oidc, users: { ...accounts, ...rule.oidc.users } } } : rule)),
  ]);
  return { ...config, mocks: Object.fromEntries(hosts) };
}
