import { build } from "esbuild";
import { bundles } from "../runner/bundles.ts";

await Promise.all(
  Object.entries(bundles).map(([name, entry]) =>
    build({
      entryPoints: [entry],
      outfile: `dist/bundles/${name}`,
      bundle: true,
      platform: "node",
      target: "node20",
      format: name.endsWith(".cjs") ? "cjs" : "esm",
      logLevel: "warning",
    }),
  ),
);
