import { rm } from "node:fs/promises";
import { build } from "esbuild";
import { bundles } from "../runner/bundles.ts";

const forNode = { bundle: true, platform: "node", target: "node20", logLevel: "warning" } as const;

const withDependencies = {
  // They read files of their own.
  external: ["playwright-core", "web-tree-sitter"],
  // For the dependencies that are CommonJS.
  banner: {
    js: 'import { createRequire as requireAt } from "node:module"; const require = requireAt(import.meta.url);',
  },
};

/** As separate files, the CLI's modules take seconds to load. */
async function bundleCli(): Promise<void> {
  await rm("dist/cli", { recursive: true, force: true });
  await build({
    ...forNode,
    entryPoints: ["cli/main.ts"],
    outdir: "dist/cli",
    format: "esm",
    splitting: true,
    ...withDependencies,
  });
}

await Promise.all([
  bundleCli(),
  ...Object.entries(bundles).map(([name, entry]) =>
    build({
      ...forNode,
      ...(name === "graph.mjs" && withDependencies),
      entryPoints: [entry],
      outfile: `dist/bundles/${name}`,
      format: name.endsWith(".cjs") ? "cjs" : "esm",
    }),
  ),
]);
