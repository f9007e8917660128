import semver from "semver";
import type { Guess } from "../detection.ts";
import type { Manifest } from "./manifest.ts";

/** The first release of each that is built on webpack 5. */
const mendedIn = { webpack: 5, "react-scripts": 5, "@vue/cli-service": 5, next: 11, nuxt: 3 };

/** Webpack 4 hashes with an algorithm that OpenSSL 3 has retired. */
export function oldWebpackEnv({ dependencies, devDependencies }: Manifest): Record<string, Guess> {
  const ranges = { ...dependencies, ...devDependencies };
  const isOld = Object.entries(mendedIn).some(([name, major]) => (semver.coerce(ranges[name])?.major ?? major) < major);
  return isOld ? { NODE_OPTIONS: { value: "--openssl-legacy-provider", from: "package.json" } } : {};
}
