/** A side may not download a native addon's binary or Node's headers, so it compiles against those under `prefix`. */
export const addonEnv = (prefix: string): Record<string, string> => ({ npm_config_nodedir: prefix, JOBS: "max" });
