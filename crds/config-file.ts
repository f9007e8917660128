import { type Config, configSchema } from "./config.ts";
import { configRules } from "./config-rules.ts";
import { isMap, lenientRead } from "./lenient-read.ts";
import { type Problem, parseYamlFile } from "./yaml-file.ts";

export { formatProblems, type Problem } from "./yaml-file.ts";

export type ParsedConfig<T = Config> =
  { config: T; problems?: undefined } | { config?: undefined; problems: Problem[] };

export function parseConfigFile(bytes: Uint8Array, origin: string): ParsedConfig {
  const { value, problems } = parseYamlFile(bytes, origin, configSchema, { rules: configRules });
  return problems ? { problems } : { config: value };
}

/** Checks only the shape: an overlay may name users and services of the file that it is laid over. */
export function parseConfigValue(input: unknown, origin: string): ParsedConfig {
  const { value, issues } = lenientRead(configSchema, input ?? {});
  return issues.length > 0 ? { problems: issues.map((issue) => ({ ...issue, origin })) } : { config: value as Config };
}

/** Maps are merged key by key; lists and scalars are replaced. */
export function overlayConfig<T extends Config>(config: T, overlay: T, origin: string): ParsedConfig<T> {
  const merged = merge(config, overlay);
  const problems = configRules(merged).map((issue) => ({ ...issue, origin }));
  return problems.length > 0 ? { problems } : { config: merged as T };
}

export function merge(under: unknown, over: unknown): unknown {
  if (!isMap(under) || !isMap(over)) return over;
  return { ...under, ...Object.fromEntries(Object.keys(over).map((key) => [key, merge(under[key], over[key])])) };
}
