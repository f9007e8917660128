import { posix } from "node:path";
import picomatch from "picomatch";
import { type Config, configFileNames } from "../../crds/config.ts";
import { prefixOf } from "../../lib/paths.ts";
import { codeFile, type ServiceSpec } from "./services.ts";
import type { Sources } from "./source.ts";

const composeFile = /(^|\/)[^/]*compose[^/]*\.ya?ml$/;
const envFile = /(^|\/)\.env[^/]*$|\.env$/;

/** The last glob that matches decides, and one that starts with `!` takes the path out. */
export function matcherOf(globs: string[]): (path: string) => boolean {
  const rules = globs.map((glob) => {
    const pattern = glob.replace(/^!?(\.?\/)?/, "").replace(/\/$/, "") || "**";
    return {
      includes: !glob.startsWith("!"),
      matches: picomatch([pattern, `${pattern}/**`], { dot: true, nonegate: true }),
    };
  });
  return (path) => rules.findLast(({ matches }) => matches(path))?.includes ?? rules.every(({ includes }) => !includes);
}

const isUnder = (path: string, folder: string) => posix.normalize(`${path}/`).startsWith(prefixOf(folder));

/** Whether a file says how the services run, or is handed to one. */
function describes(path: string, specs: ServiceSpec[], { compose }: Config): boolean {
  const files = [...configFileNames, ...(typeof compose === "object" ? (compose.files ?? []) : [compose])];
  const isUsedBy = ({ container, commands }: ServiceSpec) =>
    commands.seed?.includes(path) ||
    [container?.build?.dockerfile, ...(container?.mounts ?? []).map(({ from }) => from)].some(
      (used) => used && isUnder(path, used),
    );
  return files.includes(path) || composeFile.test(path) || envFile.test(path) || specs.some(isUsedBy);
}

const changedPaths = async ({ head, base }: Sources) =>
  (await head.changesSince(base)).flatMap(({ paths }) => Object.values(paths).flatMap((path) => path ?? []));

/** Whether the change touches no file that base says its services are made of, and nothing that describes them. */
export async function isFilteredOut(sources: Sources, base: ServiceSpec[], config: Config): Promise<boolean> {
  const globs = base.filter(({ isFromBranch }) => isFromBranch).map(({ name }) => config.services?.[name]?.paths);
  if (globs.length === 0 || globs.includes(undefined)) return false;
  const matchers = globs.map((list = []) => matcherOf(list));
  return !(await changedPaths(sources)).some(
    (path) => describes(path, base, config) || matchers.some((matches) => matches(path)),
  );
}

/** Whether no service would run the changed code, as when only a proxy is built and the app is a published image. */
export async function isInNoService(sources: Sources, head: ServiceSpec[]): Promise<boolean> {
  const own = head.filter(({ isFromBranch }) => isFromBranch);
  if (own.length === 0) return true;
  const pullsNone = !head.some(({ container, isFromBranch }) => container && !isFromBranch);
  // The source, and what CI builds, may use any file.
  if (pullsNone || own.some(({ container }) => !container || container.isAwaited)) return false;
  const folders = head.flatMap(({ container }) =>
    [container?.build?.context ?? [], container?.mounts.map(({ from }) => from) ?? []].flat(),
  );
  const code = (await changedPaths(sources)).filter((path) => codeFile.test(path));
  return code.length > 0 && !code.some((path) => folders.some((folder) => isUnder(path, folder)));
}
