import { posix } from "node:path";
import { distinct } from "../../../../lib/lists.ts";
import { shellWord } from "../../../../lib/shell.ts";
import { blank, type Detection, type Detector, type Guess, guess, inTurn, optional, present } from "../detection.ts";
import type { Folder } from "../folder.ts";
import { withServedCommand } from "../served-command.ts";
import { nodeChecks } from "./checks.ts";
import { dataCommand } from "./data.ts";
import { lenientInstall } from "./install.ts";
import {
  dependenciesOf,
  emptyManifest,
  expandScript,
  type Manifest,
  manifestOf,
  nodeSource,
  runFile,
} from "./manifest.ts";
import { canListen, nodeServer } from "./server.ts";
import { oldWebpackEnv } from "./webpack.ts";
import { withWorkspaces } from "./workspaces.ts";

const from = "package.json";

export const detectNode: Detector = (folder) => {
  if (!folder.has(from)) {
    const { starts } = nodeServer(folder, emptyManifest);
    return starts.length > 0 ? { ...blank("Node"), starts, ...nodeChecks(folder, emptyManifest) } : undefined;
  }
  const manifest = manifestOf(folder);
  // The package manager says best what is wrong with it.
  if (!manifest)
    return { ...blank("Node"), install: guess("npm install", from), starts: [{ value: "npm start", from }] };
  const { install, env } = lenientInstall(folder, manifest);
  const root = {
    ...detectPackage(folder, manifest),
    install,
    env: { ...env, ...oldWebpackEnv(manifest) },
    toolchain: { runtime: "node", wanted: wantedVersion(folder, manifest) } as const,
  };
  return withWorkspaces(root, folder, manifest, detectPackage);
};

function detectPackage(folder: Folder, manifest: Manifest): Detection {
  const detection = {
    ...blank("Node"),
    ...nodeServer(folder, manifest),
    ...nodeChecks(folder, manifest),
    programs: binaries(folder, manifest),
    needsBuild: binPaths(manifest).some(([, path]) => isBuilt(folder, path)),
  };
  if (dependenciesOf(manifest).includes("prisma"))
    detection.build = inTurn(optional(guess("npx prisma generate", from)), detection.build);
  const programs = Object.values(detection.programs);
  if (programs.length === 0) {
    if (detection.starts.length > 0) return { ...detection, migrate: dataCommand(folder, manifest) };
    return { ...detection, programs: startAsProgram(manifest) };
  }
  const script = expandScript(manifest, "start");
  const startsOwnServer = script !== "" && !programs.some(({ value }) => script.includes(sourceOf(value)));
  if (startsOwnServer && detection.starts.length > 0)
    return { ...detection, migrate: dataCommand(folder, manifest), serverIsOptional: true };
  if (!canListen(folder)) return { ...detection, serverIsOptional: true };
  return withServedCommand(detection, folder, folder.own(nodeSource));
}

/** The part of a program's path that is the same in its source and in its build. */
const sourceOf = (command: string) => command.replace(/^\S+ ((dist|lib|build|out)\/)?/, "").replace(/\.\w{1,3}$/, "");

const binPaths = ({ name = "cli", bin }: Manifest) =>
  Object.entries(typeof bin === "string" ? { [posix.basename(name)]: bin } : bin);

/** A program that git has may be only a launcher for what the build makes. */
const isBuilt = (folder: Folder, path: string) =>
  !folder.has(path) ||
  [...folder.text(path).matchAll(/["']\.\.?\/(dist|lib|build|out)\b/g)].some(([, dir = ""]) => !folder.hasFolder(dir));

function binaries(folder: Folder, manifest: Manifest): Detection["programs"] {
  return Object.fromEntries(
    distinct(binPaths(manifest), ([, path]) => path).map(([program, path]) => {
      const shell = /^#!.*\b(bash|sh)\b/.exec(folder.text(path).slice(0, 100))?.[1];
      const file = posix.normalize(path);
      return [program, { value: shell ? `${shell} ${shellWord(file)}` : runFile(file, manifest), from }];
    }),
  );
}

function startAsProgram({ name = "app", scripts }: Manifest): Detection["programs"] {
  if (!scripts.start) return {};
  const value = /^node [\w./-]+$/.test(scripts.start) && !scripts.prestart ? scripts.start : "npm start --silent --";
  return { [posix.basename(name)]: { value, from } };
}

function wantedVersion(folder: Folder, { engines }: Manifest): Guess | undefined {
  const pinned = [".nvmrc", ".node-version"].map((file) => guess(/^[ \t]*v?(\d+)/m.exec(folder.text(file))?.[1], file));
  return present([guess(engines.node, from), ...pinned])[0];
}
