import type { PackageMirrors } from "../../crds/run-api.ts";
import type { Settings } from "../settings.ts";

const usualPaths = { npm: "npm/", pypi: "pypi/simple/", go: "go/" };

const asFolder = (url: string) => new URL(url).href.replace(/\/*$/, "/");

/** Each ecosystem's own value, or else its usual path below `mirrors.packages`. */
export function packageMirrors({ mirrors }: Pick<Settings, "mirrors">): PackageMirrors | undefined {
  if (!mirrors) return undefined;
  const urlOf = (kind: keyof typeof usualPaths) => {
    if (mirrors[kind]) return asFolder(mirrors[kind]);
    return mirrors.packages ? asFolder(mirrors.packages) + usualPaths[kind] : undefined;
  };
  const urls = { npm: urlOf("npm"), pypi: urlOf("pypi"), go: urlOf("go") };
  return Object.values(urls).some(Boolean) ? urls : undefined;
}

/** The hosts that every run may download from, at any address. */
export function adminDownloadHosts(settings: Pick<Settings, "mirrors" | "policy">): string[] {
  const mirrors = Object.values(packageMirrors(settings) ?? {}).flatMap((url) => (url ? new URL(url).host : []));
  return [...settings.policy.downloadHosts, ...new Set(mirrors)];
}
