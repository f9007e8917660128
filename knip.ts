import type { KnipConfig } from "knip";
import { bundles } from "./runner/bundles.ts";

/** Started by a pod, the chart or a person, and imported by nothing. Knip finds the CLI in package.json. */
const programs = [
  "operator/{main,audit/main,uninstall/stop,uninstall/release}.ts",
  "runner/{main,browser/main,gateway/main}.ts",
  "runner/isolation/{main,helm-test}.ts",
  ...Object.values(bundles),
  "scripts/*.ts",
  "bench/*/main.ts",
];

/** Knip's mark for the patterns that `--production` keeps. */
const inProduction = (pattern: string) => `${pattern}!`;

/** `knip` finds what nothing uses. `knip --production` leaves the tests out, and so finds what only they use. */
export default ({ production }: { production?: boolean }): KnipConfig => ({
  entry: [...programs.map(inProduction), "test/support/outbound-parts.ts"],
  project: [
    ...[
      "{lib,crds,runner,report,operator,cli,scripts,bench}/**/*.ts",
      "!**/test-support.ts",
      "!**/test-support/**",
    ].map(inProduction),
    "test/**/*.ts",
    "!bench/corpus/**",
  ],
  // A file may export its own parts for their tests, and the types in its signatures for anybody.
  ignoreExportsUsedInFile: production || { interface: true, type: true },
  ...(production && { include: ["files", "exports", "types"] }),
  // Programs such as kubectl come from no package, and knip does not see the `#` imports that `require` resolves.
  rules: { binaries: "off", subpaths: "off" },
  // Their files are found by path.
  ignoreDependencies: [
    "@vscode/tree-sitter-wasm",
    "@octokit/openapi",
    "@octokit/webhooks-examples",
    "@playwright/test",
    "yaml-language-server",
  ],
});
