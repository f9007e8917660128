import { posix } from "node:path";
import { shellWord } from "../../../../lib/shell.ts";
import { type Detection, guess, leftOutApp, type Start } from "../detection.ts";
import { type Folder, preferring } from "../folder.ts";
import { inFolder } from "../shell.ts";
import { managerOf } from "./install.ts";
import { type Manifest, manifestOf } from "./manifest.ts";

const maxMembers = 50;
export const appNames = ["server", "backend", "api", "app", "web", "frontend", "client"];

/** The root installs and builds everything. Where it starts nothing itself, the likeliest member does. */
export function withWorkspaces(
  root: Detection,
  folder: Folder,
  manifest: Manifest,
  detectPackage: (folder: Folder, manifest: Manifest) => Detection,
): Detection {
  if (manifest.workspaces === undefined && !folder.has("pnpm-workspace.yaml")) return root;
  const dirs = folder
    .own(/^([^/]+\/){1,3}package\.json$/)
    .slice(0, maxMembers)
    .map(posix.dirname);
  const members = preferring(appNames, dirs).flatMap((dir) => {
    const inside = folder.within(dir);
    const own = manifestOf(inside);
    return own ? [{ dir, builds: "build" in own.scripts, ...detectPackage(inside, own) }] : [];
  });
  if (members.length === 0) return root;
  const moved = (dir: string, { value, from, ...rest }: Start): Start => ({
    ...rest,
    // Only a script run by npm finds the tools that were hoisted to the root.
    value: inFolder(dir, /^(node|npm|npx) /.test(value) ? value : `npx -c ${shellWord(value)}`),
    from: posix.join(dir, from),
  });

  const [app, ...others] = members.filter(({ starts, serverIsOptional }) => starts.length > 0 && !serverIsOptional);
  const memberStarts = app?.starts.map((start) => moved(app.dir, start)) ?? [];
  const programs = members.flatMap(({ dir, programs }) =>
    Object.entries(programs).flatMap(([name, { value, from }]) => {
      const file = /^node ([\w./-]+)$/.exec(value)?.[1];
      return file ? [[name, { value: `node ${shellWord(posix.join(dir, file))}`, from: posix.join(dir, from) }]] : [];
    }),
  );
  const everywhere = (script: string) =>
    managerOf(folder, manifest) === "pnpm"
      ? `pnpm --recursive --if-present run ${script}`
      : `npm run ${script} --workspaces --if-present`;
  const rootLeads = root.starts.length > 0 && ("start" in manifest.scripts || others.length > 0);
  const tests = members.flatMap(({ test }) => test?.value ?? []);
  const testsRunOnce = tests.length > 0 && members.every(({ leftOut }) => leftOut.length === 0);
  return {
    ...root,
    stack: `${app?.stack ?? root.stack} in a workspace`,
    build: root.build ?? guess(members.some(({ builds }) => builds) && everywhere("build"), "package.json"),
    needsBuild: root.needsBuild || (!app && members.some(({ needsBuild }) => needsBuild)),
    migrate: root.migrate ?? (app?.migrate && moved(app.dir, app.migrate)),
    starts: rootLeads ? [...root.starts, ...memberStarts] : [...memberStarts, ...root.starts],
    programs: { ...Object.fromEntries(programs), ...root.programs },
    test: root.test ?? guess(testsRunOnce && everywhere("test"), "package.json"),
    leftOut: [...root.leftOut, ...(rootLeads ? [] : others.map(({ dir }) => leftOutApp(dir)))],
  };
}
