import type { PackageMirrors } from "../../crds/run-api.ts";
import type { Registry } from "./protocol.ts";

const asFolder = (url: string) => url.replace(/\/?$/, "/");

/** Where the mirrors keep what a toolchain's registry holds. */
export function mirrorOf({ kind, url }: Registry, { npm, pypi, go }: PackageMirrors): string | undefined {
  // A Go proxy also serves the checksum database, below that database's name.
  return { npm, yarn: npm, pip: pypi, go, "go-checksums": go && `${go}sumdb/${new URL(url).host}/` }[kind];
}

/** A Python index has its files and its JSON API beside `simple/`, and so has a mirror that is laid out like it. */
function foldersOf({ kind, url }: Registry, mirror: string): [from: string, to: string] {
  const own = asFolder(url);
  const isAlike = kind === "pip" && [own, mirror].every((folder) => folder.endsWith("/simple/"));
  return isAlike ? [own.slice(0, -"simple/".length), mirror.slice(0, -"simple/".length)] : [own, mirror];
}

export interface Detour {
  url: URL;
  /** The client must go there itself, as the page's links may be relative to where it really is. */
  isRedirect: boolean;
}

/** For a URL below one of the toolchain's registries. One host may hold several, so the longest match counts. */
export function registryDetour(url: URL, registries: Registry[], mirrors: PackageMirrors): Detour | undefined {
  const asked = url.origin + url.pathname + url.search;
  const [nearest] = registries
    .filter((registry) => asked.startsWith(foldersOf(registry, mirrorOf(registry, mirrors) ?? "")[0]))
    .sort((a, b) => b.url.length - a.url.length);
  const mirror = nearest && mirrorOf(nearest, mirrors);
  if (!mirror) return undefined;
  const [from, to] = foldersOf(nearest, mirror);
  return { url: new URL(to + asked.slice(from.length)), isRedirect: nearest.kind === "pip" };
}

const npmTarball = /\/((?:@[\w.~-]+(?:\/|%2f))?([\w.~-]+)\/-\/\2-\d[^/]*\.tgz)$/i;
const pythonFile = /\/(([\w.-]{1,200}?)-\d[^/]{0,200}\.(?:whl|tar\.gz|zip))$/;

/**
 * For a package's file as a lockfile names it, on a host that no package manager here is set to. Such a file is known
 * by the shape of its path, and the lockfile's hash holds the mirror to the same content.
 */
export async function lockfileDetour(
  { pathname }: URL,
  { npm, pypi }: PackageMirrors,
  read: (page: URL) => Promise<string>,
): Promise<Detour | undefined> {
  const [, tarball] = npmTarball.exec(pathname) ?? [];
  if (npm && tarball) return { url: new URL(npm + tarball), isRedirect: false };
  const [, file, project] = pythonFile.exec(pathname) ?? [];
  if (!pypi || !project || !pathname.includes("/packages/")) return undefined;
  // Mirrors differ in where they keep files, so the project's page must say.
  const page = new URL(`${pypi}${project.toLowerCase().replace(/[-_.]+/g, "-")}/`);
  const links = [...(await read(page)).matchAll(/href="([^"#]+)/g)].map(([, link = ""]) => URL.parse(link, page.href));
  const url = links.find((link) => link?.pathname.endsWith(`/${file}`));
  return url ? { url, isRedirect: false } : undefined;
}
