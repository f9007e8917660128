import { shellWord } from "../../../../lib/shell.ts";
import { type Detection, type Guess, guess, inTurn, optional, present } from "../detection.ts";
import type { Folder } from "../folder.ts";
import { toolsPrefix } from "../shell.ts";
import { dependenciesOf, type Manifest } from "./manifest.ts";

const lockfiles = [
  { name: "package-lock.json", manager: "npm", exact: "npm ci" },
  { name: "pnpm-lock.yaml", manager: "pnpm", exact: "pnpm install --frozen-lockfile" },
  { name: "yarn.lock", manager: "yarn", exact: "yarn install --frozen-lockfile" },
];

/** Install scripts that fetch a browser or set up git hooks can only fail in a side. */
const scriptSwitches: Record<string, [string, string]> = {
  husky: ["HUSKY", "0"],
  puppeteer: ["PUPPETEER_SKIP_DOWNLOAD", "true"],
  playwright: ["PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "1"],
  cypress: ["CYPRESS_INSTALL_BINARY", "0"],
  electron: ["ELECTRON_SKIP_BINARY_DOWNLOAD", "1"],
};
const compiled = ["better-sqlite3", "sqlite3", "bcrypt", "argon2"];

const registry = '"$(npm config get registry)"';

/** The lockfile of yarn 1 names the registry that its author used, which a side may not be allowed to reach. */
const useOwnRegistry = String.raw`sed -i.bak -E "s#(resolved \")https?://registry\.[^/]+/#\1$(npm config get registry | sed 's#/*$#/#')#" yarn.lock`;

const needsInstall = (folder: Folder, manifest: Manifest) =>
  manifest.workspaces !== undefined || folder.has("pnpm-workspace.yaml") || dependenciesOf(manifest).length > 0;

/** What the lockfile says and nothing else, for a service whose owner has set it up. */
export function exactCommands(folder: Folder, manifest: Manifest): Pick<Detection, "install" | "build" | "starts"> {
  const {
    name = "package.json",
    manager = "npm",
    exact = "npm install",
  } = lockfiles.find((one) => folder.has(one.name)) ?? {};
  const provide =
    manager !== "npm" && guess(`command -v ${manager} || ${fetchTool(releaseOf(manager, folder, manifest))}`, name);
  return {
    install: needsInstall(folder, manifest) ? inTurn(provide, guess(exact, name)) : undefined,
    build: guess(manifest.scripts.build && `${manager} run build`, "package.json"),
    starts: present([guess(manifest.scripts.start && `${manager} start`, "package.json")]),
  };
}

/** Each attempt asks less than the one before: the lockfile may be stale, peers may clash and install scripts fail. */
export function lenientInstall(folder: Folder, manifest: Manifest): Pick<Detection, "install" | "env"> {
  if (!needsInstall(folder, manifest)) return { env: {} };
  const manager = managerOf(folder, manifest);
  const from = lockfiles.find((one) => one.manager === manager && folder.has(one.name))?.name ?? "package.json";
  const release = releaseOf(manager, folder, manifest);
  const dependencies = dependenciesOf(manifest);
  const natives = compiled.filter((name) => dependencies.includes(name));
  const rebuild = optional(guess(natives.length > 0 && `npm rebuild ${natives.join(" ")}`, from));
  const lastResort = inTurn(
    guess("npm install --force --ignore-scripts --replace-registry-host=always", from),
    rebuild,
  );
  const attempts = [
    ...attemptsWith(release, from !== "package.json"),
    rebuild ? `(${lastResort?.value})` : lastResort?.value,
  ];
  const usesBun = Object.values(manifest.scripts).some((script) => /(^| )bunx? /.test(script));
  const tools = present([manager !== "npm" && release, usesBun && "bun"]);
  const switches = present<readonly [string, string]>([
    ...dependencies.map((name) => Object.hasOwn(scriptSwitches, name) && scriptSwitches[name]),
    // Plug'n'Play would hide the dependencies from a plain `node`.
    isBerry(release) && (["YARN_NODE_LINKER", "node-modules"] as const),
  ]);
  return {
    install: inTurn(
      guess(tools.length > 0 && fetchTool(...tools), from),
      guess(from === "yarn.lock" && !isBerry(release) && useOwnRegistry, from),
      guess(attempts.join(" || "), from),
    ),
    env: Object.fromEntries(switches.map(([name, value]): [string, Guess] => [name, { value, from: "package.json" }])),
  };
}

export function managerOf(folder: Folder, { packageManager = "" }: Manifest): string {
  const named = /^(npm|pnpm|yarn)@/.exec(packageManager)?.[1];
  if (named) return named;
  if (folder.has("pnpm-workspace.yaml")) return "pnpm";
  return lockfiles.find(({ name }) => folder.has(name))?.manager ?? "npm";
}

const fetchTool = (...releases: string[]) =>
  `npm install --global --prefix "${toolsPrefix}" ${releases.map(shellWord).join(" ")}`;

const isBerry = (release: string) => release.startsWith("@yarnpkg/");

/** The npm package of the manager, in the version that wrote the lockfile. */
function releaseOf(manager: string, folder: Folder, { packageManager = "" }: Manifest): string {
  const pinned = packageManager.startsWith(manager) ? /@(\d+\.\d+\.\d+)/.exec(packageManager)?.[1] : undefined;
  if (manager === "pnpm") {
    const format = /^lockfileVersion: '?(\d+)/.exec(folder.text("pnpm-lock.yaml"))?.[1];
    return `pnpm@${pinned ?? (format === "5" ? 7 : format === "6" ? 8 : 10)}`;
  }
  if (manager !== "yarn") return manager;
  const format = /^__metadata:\n +version: (\d+)/m.exec(folder.text("yarn.lock"))?.[1];
  const version = pinned ?? (format === undefined ? "1" : Number(format) < 8 ? "3" : "4");
  return /^1\b/.test(version) ? "yarn@1" : `@yarnpkg/cli-dist@${version}`;
}

function attemptsWith(release: string, isLocked: boolean): string[] {
  if (release === "npm")
    return isLocked ? ["npm ci", "npm install --legacy-peer-deps"] : ["npm install", "npm install --legacy-peer-deps"];
  if (isBerry(release))
    return ["", " --mode=skip-build"].map(
      (mode) => `YARN_NPM_REGISTRY_SERVER=${registry} yarn install --no-immutable${mode}`,
    );
  const install =
    release === "yarn@1"
      ? `yarn install --ignore-engines --registry ${registry}`
      : "pnpm install --no-frozen-lockfile --config.engine-strict=false";
  const withScripts = /^pnpm@1\d/.test(release) ? [`${install} --config.dangerously-allow-all-builds=true`] : [];
  return [...withScripts, install, `${install} --ignore-scripts`];
}
