import { posix } from "node:path";
import { distinct } from "../../../lib/lists.ts";
import { composeFileNames } from "../declared.ts";
import { blank, type Detection, guess, inTurn, leftOutApp, present } from "./detection.ts";
import { type Folder, preferring } from "./folder.ts";
import { detectGo } from "./go.ts";
import { dataFolders, localFiles } from "./local-files.ts";
import { exactCommands } from "./node/install.ts";
import { emptyManifest, expandScript, manifestOf } from "./node/manifest.ts";
import { detectNode } from "./node/node.ts";
import { appNames } from "./node/workspaces.ts";
import { withProcfile } from "./procfile.ts";
import { detectPython } from "./python/python.ts";
import { detectScripts } from "./scripts.ts";
import { detectStaticSite } from "./static-site.ts";
import { detectVariables, type Variables } from "./variables/variables.ts";

const maxSubfolders = 20;
const maxStarts = 4;
const marksAnApp =
  /^([^/]+\/){1,2}(package\.json|go\.mod|requirements\.txt|pyproject\.toml|manage\.py|Procfile|server\.js|app\.py)$/;

export interface Project extends Detection, Pick<Variables, "decoys"> {
  dir: string;
  /** The names in `env` that the stack does not call for, but an example file or the source. */
  variables: string[];
  dataFolders: string[];
}

const serves = ({ starts }: Detection) => starts.length > 0;
const hasPrograms = ({ programs }: Detection) => Object.keys(programs).length > 0;

/** How to run a project. Unless `dir` is given, one whose root has nothing to run is looked for in its sub-folders. */
export function detectProject(root: Folder, dir?: string): Project {
  const { dir: found, detection } = dir === undefined ? locate(root) : { dir, detection: detectIn(root.within(dir)) };
  const folder = root.within(found);
  const { env, decoys, leftOut } = detectVariables(folder, detection);
  const starts = distinct(detection.starts, ({ value }) => value.replace(" ./", " "));
  return {
    ...detection,
    dir: found,
    install: inTurn(localFiles(folder), detection.install),
    starts: starts.slice(0, maxStarts),
    programs: Object.fromEntries(Object.entries(detection.programs).filter(([name]) => /^[\w.@-]+$/.test(name))),
    env: { ...env, ...detection.env },
    variables: Object.keys(env).filter((name) => !(name in detection.env)),
    decoys,
    dataFolders: dataFolders(folder),
    leftOut: [...detection.leftOut, ...leftOut, ...composeNotice(root)],
  };
}

/** For a service that its owner has set up: only what package.json spells out, and what can be tried on it. */
export function detectLittle(root: Folder, dir: string): Project {
  const folder = root.within(dir);
  const { stack, test, lint, programs } = detectProject(root, dir);
  const manifest = manifestOf(folder);
  const commands = manifest
    ? exactCommands(folder, manifest)
    : { install: guess(folder.has("package.json") && "npm install", "package.json") };
  return { ...undetected(dir), stack, test, lint, programs, ...commands };
}

export const undetected = (dir: string): Project => ({
  ...blank("unknown"),
  dir,
  variables: [],
  decoys: {},
  dataFolders: [],
});

function locate(root: Folder): { dir: string; detection: Detection } {
  const atRoot = { dir: ".", detection: detectIn(root) };
  const isWeak = ["static site", "scripts"].includes(atRoot.detection.stack);
  if (!isWeak && (serves(atRoot.detection) || hasPrograms(atRoot.detection)) && !startsBelow(root, atRoot.detection))
    return atRoot;

  const dirs = [...new Set(root.own(marksAnApp).map(posix.dirname))].slice(0, maxSubfolders);
  const below = preferring(appNames, dirs).map((dir) => ({ dir, detection: detectIn(root.within(dir)) }));
  const [app, ...others] = below.filter(({ detection }) => serves(detection));
  const chosen = app ?? (isWeak ? undefined : below.find(({ detection }) => hasPrograms(detection)));
  if (!chosen) return atRoot;
  const leftOut = others.map(({ dir }) => leftOutApp(dir));
  return { ...chosen, detection: { ...chosen.detection, leftOut: [...chosen.detection.leftOut, ...leftOut] } };
}

/** Whether the root's start script merely starts a subfolder, whose own dependencies the root does not install. */
function startsBelow(root: Folder, { stack, starts: [start] }: Detection): boolean {
  if (!start || stack.endsWith("workspace")) return false;
  const manifest = manifestOf(root) ?? emptyManifest;
  const script = expandScript(manifest, /^npm (?:run )?([\w:-]+)$/.exec(start.value)?.[1] ?? "");
  const named = [...script.matchAll(/(?:\bcd |--prefix[ =])([\w./-]+)/g)].map(([, dir = ""]) => dir);
  const home = start.from.includes("/") ? start.from.split("/", 1) : [];
  const isServerItself = Object.keys(manifest.dependencies).length > 0 && /\bnode(mon)? /.test(script);
  const dirs = isServerItself ? [] : [...named, ...home];
  return dirs.some((dir) => root.within(dir).first("package.json", "requirements.txt", "pyproject.toml"));
}

function detectIn(folder: Folder): Detection {
  const stacks = present([detectGo, detectPython, detectNode].map((detect) => detect(folder)));
  const main = stacks.find(serves) ?? stacks.find(hasPrograms);
  const detection = main ? withAssets(main, stacks) : withoutServer(folder, stacks[0]);
  return withProcfile(detection, folder);
}

/** A Python or Go app may have a package.json for its styles and scripts. */
function withAssets(main: Detection, stacks: Detection[]): Detection {
  const node = stacks.find((one) => one !== main && one.toolchain?.runtime === "node");
  if (!node?.build) return main;
  const assets = inTurn(node.install, node.build);
  // Its image may have no Node, and most of the app works without them.
  return { ...main, build: inTurn(assets && { ...assets, value: `(${assets.value}) || true` }, main.build) };
}

/** What is left is files to serve, scripts, or a library that only has its tests. */
function withoutServer(folder: Folder, library: Detection | undefined): Detection {
  const site = detectStaticSite(folder);
  const scripts = detectScripts(folder);
  const isTheProduct = site && (!scripts || !site.starts[0]?.from.startsWith("docs/"));
  const found = isTheProduct ? site : scripts;
  if (!found) return library ?? blank(folder.has("Procfile") ? "Procfile" : "unknown");
  const { stack, starts, programs, test } = found;
  return { ...(library ?? found), stack, starts, programs, test: library?.test ?? test };
}

export const composeAdvice = "only the app itself is started. For the rest, set compose: true in trialrun.yaml.";

function composeNotice(root: Folder): string[] {
  const file = root.first(...composeFileNames);
  const servers = new Set(root.text(file ?? "").match(/(?<=image: ["']?)(postgres|mysql|mariadb|mongo|redis)/g));
  return servers.size > 0 ? [`${[...servers].join(", ")} of ${file}: ${composeAdvice}`] : [];
}
