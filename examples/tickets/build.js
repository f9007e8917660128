import { build } from "esbuild";

const shared = { bundle: true, format: "esm", sourcemap: true, logLevel: "warning" };

await Promise.all([
  build({
    ...shared,
    entryPoints: ["src/server.ts", "src/seed.ts", "src/guest-list.ts"],
    outdir: "dist",
    platform: "node",
    packages: "external",
  }),
  build({
    ...shared,
    entryPoints: ["src/browser.tsx"],
    outdir: "dist/assets",
    define: { "process.env.NODE_ENV": '"production"' },
  }),
]);
