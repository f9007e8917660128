export type Env = Record<string, string>;

/** Later layers win, except that the options of Node and Java add up. */
export function layerEnv(...layers: Env[]): Env {
  const sums = ["NODE_OPTIONS", "JAVA_TOOL_OPTIONS"].map((name) => {
    const options = layers.flatMap((layer) => layer[name] ?? []).join(" ");
    return options ? { [name]: options } : {};
  });
  return Object.assign({}, ...layers, ...sums);
}
