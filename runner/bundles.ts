import { createRequire } from "node:module";

/** Programs that are each built into one file. All but the graph's run inside a side, where there is no node_modules. */
export const bundles = {
  "supervisor.mjs": "runner/supervisor/main.ts",
  "side-host.mjs": "runner/sandbox/local/side-host.ts",
  "preload.cjs": "runner/sandbox/local/preload.ts",
  "file-server.mjs": "runner/sandbox/file-server/main.ts",
  "probe.cjs": "runner/reach/probe/main.ts",
  "graph.mjs": "runner/graph/process/main.ts",
} as const;

export const bundlePath = (name: keyof typeof bundles): string =>
  createRequire(import.meta.url).resolve(`#bundles/${name}`);
