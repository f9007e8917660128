import { posix } from "node:path";
import semver from "semver";
import { type CdnPackage, readPackageFiles } from "./cdn-package.ts";
import type { CdnFile } from "./cdn-urls.ts";

export type Found =
  /** `isExact`: the CDN is known to serve these very bytes. */
  | { kind: "file"; path: string; content: Buffer; isExact: boolean }
  /** The CDN is known not to have it either. */
  | { kind: "missing" }
  | { kind: "unknown" };

/** What the CDN would answer with, as far as the package tells. */
export async function findCdnFile(pack: CdnPackage, { wanted, paths, mirror }: CdnFile): Promise<Found> {
  const named = paths.length > 0 ? paths : [await defaultFile(pack, mirror)];
  const completed = named.flatMap((path) => [`${path}.js`, posix.join(path, "index.js")]);
  // All but unpkg minify a file that a package has only in full.
  const inFull = mirror === "unpkg" ? [] : named.map((path) => path.replace(/\.min(\.\w+)$/, "$1"));
  const candidates = [...named, ...completed, ...inFull];
  const files = await readPackageFiles(pack, candidates);
  const path = candidates.find((candidate) => files.has(candidate));
  const content = files.get(path ?? "");
  // Our registry may not have the version that the CDN takes for a range.
  const isCertain = mirror !== undefined && semver.valid(wanted) !== null;
  if (path && content) return { kind: "file", path, content, isExact: isCertain && path === paths[0] };
  return { kind: isCertain && /\.(js|css)$/.test(paths[0] ?? "") ? "missing" : "unknown" };
}

async function defaultFile(pack: CdnPackage, mirror: CdnFile["mirror"] = "unpkg"): Promise<string> {
  const manifest = (await readPackageFiles(pack, ["package.json"])).get("package.json");
  const fields = JSON.parse(manifest?.toString() ?? "{}");
  const path = [fields[mirror], fields.browser, fields.main].find((field) => typeof field === "string");
  return posix.join("/", path ?? "index.js").slice(1);
}
