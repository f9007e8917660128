import picomatch from "picomatch";
import { type Config, configFileNames } from "../../crds/config.ts";
import type { ServiceSpec } from "./services.ts";
import type { Sources } from "./source.ts";

const composeFile = /(^|\/)[^/]*compose[^/]*\.ya?ml$/;

/** The last glob that matches decides, and one that starts with `!` takes the path out. */
function matcherOf(globs: string[]): (path: string) => boolean {
  const rules = globs.map((glob) => {
    const pattern = glob.replace(/^!?(\.?\/)?/, "").replace(/\/$/, "") || "**";
    return {
      includes: !glob.startsWith("!"),
      matches: picomatch([pattern, `${pattern}/**`], { dot: true, nonegate: true }),
    };
  });
  return (path) => rules.findLast(({ matches }) => matches(path))?.includes ?? rules.every(({ includes }) => !includes);
}

/** Whether the change touches no file that base says its services are made of, and nothing that describes them. */
export async function isFilteredOut(
  sources: Sources,
  base: ServiceSpec[],
  { services = {}, compose }: Config,
): Promise<boolean> {
  const globs = base.filter(({ isFromBranch }) => isFromBranch).map(({ name }) => services[name]?.paths);
  if (globs.length === 0 || globs.includes(undefined)) return false;
  const matchers = globs.map((list = []) => matcherOf(list));
  const described = [...configFileNames, ...(typeof compose === "object" ? (compose.files ?? []) : [compose])];
  const counts = (path: string) =>
    described.includes(path) || composeFile.test(path) || matchers.some((matches) => matches(path));
  return !(await sources.head.changesSince(sources.base)).some(({ paths }) =>
    Object.values(paths).some((path) => path && counts(path)),
  );
}
