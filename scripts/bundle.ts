import { readFile, rm, writeFile } from "node:fs/promises";
import { build } from "esbuild";
import { entryPoints } from "../crds/sandbox-pods.ts";
import { bundles } from "../runner/bundles.ts";
import { thirdPartyNotices } from "./notices.ts";

const forNode = { bundle: true, platform: "node", target: "node20", logLevel: "warning", metafile: true } as const;

const withDependencies = {
  // They read files of their own. Every other library is bundled, so it is a devDependency.
  external: Object.keys(JSON.parse(await readFile("package.json", "utf8")).dependencies),
  // For the dependencies that are CommonJS.
  banner: {
    js: 'import { createRequire as requireAt } from "node:module"; const require = requireAt(import.meta.url);',
  },
};

/** What pods run, and the npm package leaves out. */
const imagePrograms = [
  ...Object.values(entryPoints).map((path) => path.replace(/^\/app\/dist\/(.*)\.js$/, "$1.ts")),
  "runner/isolation/helm-test.ts",
  "operator/main.ts",
  "operator/audit/main.ts",
  "operator/uninstall/stop.ts",
  "operator/uninstall/release.ts",
];

await rm("dist", { recursive: true, force: true });

// As separate files, a program's modules take seconds to load.
const results = await Promise.all([
  build({
    ...forNode,
    entryPoints: ["cli/main.ts"],
    outdir: "dist/cli",
    format: "esm",
    splitting: true,
    ...withDependencies,
  }),
  build({ ...forNode, ...withDependencies, entryPoints: imagePrograms, outbase: ".", outdir: "dist", format: "esm" }),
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

const sources = results.flatMap(({ metafile }) => Object.keys(metafile.inputs));
await writeFile("dist/THIRD-PARTY-NOTICES.txt", await thirdPartyNotices(sources));
