import semver from "semver";

/** A CDN's URL, as a file of an npm package. */
export interface CdnFile {
  name: string;
  /** A version, a range or a tag. */
  wanted: string;
  /** Where in the package it may be, the likeliest first. Empty for the package's default file. */
  paths: string[];
  /** Set for a CDN that serves packages as they are. The others keep copies of their own, laid out otherwise. */
  mirror?: "unpkg" | "jsdelivr";
}

type Reader = (path: string) => CdnFile | undefined;

const packageName = /^(@[a-z0-9][\w.-]{0,100}\/)?[a-z0-9][\w.-]{0,100}$/i;
const tag = /^[a-z][\w.-]{0,40}$/i;
const buildFolders = ["dist/", "", "build/", "umd/", "dist/umd/", "min/", "lib/"];

/** Libraries whose package has another name. Of several entries, the first whose range fits counts. */
const otherNames: [library: string, name: string, range?: string][] = [
  ["twitter-bootstrap", "bootstrap"],
  ["font-awesome", "@fortawesome/fontawesome-free", ">=5"],
  ["popper.js", "@popperjs/core", ">=2"],
  ["highlight.js", "@highlightjs/cdn-assets"],
  ["jqueryui", "jquery-ui-dist"],
  ["socket.io", "socket.io-client"],
  ["htmx", "htmx.org"],
  ["prism", "prismjs"],
  ["angularjs", "angular"],
  ...["angular", "backbone", "handlebars", "lodash", "moment", "mustache", "p5", "three", "underscore"].map(
    (name): [string, string] => [`${name}.js`, name],
  ),
];

const mirrored =
  (mirror: CdnFile["mirror"], prefix: string): Reader =>
  (path) => {
    const [, name, wanted = "latest", file] =
      /^((?:@[^/@]+\/)?[^/@]+)(?:@([^/]+))?(?:\/(.*))?$/.exec(path.slice(prefix.length)) ?? [];
    // "+esm" is a bundle that jsDelivr makes.
    if (!path.startsWith(prefix) || !name || file?.endsWith("+esm")) return undefined;
    return { name, wanted, paths: file ? [file] : [], mirror };
  };

function copyOf(library = "", version = "", file = ""): CdnFile | undefined {
  if (!semver.valid(version) || !file) return undefined;
  const own = library.toLowerCase();
  const other = otherNames.find(([known, , range = "*"]) => known === own && semver.satisfies(version, range));
  return { name: other?.[1] ?? own, wanted: version, paths: buildFolders.map((folder) => folder + file) };
}

const copied =
  (layout: RegExp): Reader =>
  (path) =>
    copyOf(...(layout.exec(path)?.slice(1) ?? []));

const jquery: Reader = (path) => {
  const [, library, version, ending] = /^\/(jquery(?:-migrate)?)-(\d+\.\d+\.\d+)(\.[\w.]+)$/.exec(path) ?? [];
  if (library) return copyOf(library, version, `${library}${ending}`);
  return copyOf("jqueryui", ...(/^\/ui\/([^/]+)\/(?:themes\/base\/)?(.+)$/.exec(path)?.slice(1) ?? []));
};

const ajaxLibs = copied(/^\/ajax\/libs\/([^/]+)\/([^/]+)\/(.+)$/);
const bootstrap = copied(/^\/([^/]+)\/([^/]+)\/(.+)$/);

const readers = new Map<string, Reader>([
  ["unpkg.com", mirrored("unpkg", "/")],
  ["cdn.jsdelivr.net", mirrored("jsdelivr", "/npm/")],
  ["fastly.jsdelivr.net", mirrored("jsdelivr", "/npm/")],
  ["cdnjs.cloudflare.com", ajaxLibs],
  ["ajax.googleapis.com", ajaxLibs],
  ["code.jquery.com", jquery],
  ["stackpath.bootstrapcdn.com", bootstrap],
  ["maxcdn.bootstrapcdn.com", bootstrap],
  ["netdna.bootstrapcdn.com", bootstrap],
]);

export const cdnHosts = [...readers.keys()];

export function readCdnUrl(url: URL): CdnFile | undefined {
  // With these, unpkg answers with something that it makes.
  if (url.searchParams.has("module") || url.searchParams.has("meta")) return undefined;
  const file = readers.get(url.host)?.(decoded(url.pathname));
  const isValid = file && packageName.test(file.name) && (semver.validRange(file.wanted) || tag.test(file.wanted));
  return isValid ? file : undefined;
}

function decoded(path: string): string {
  try {
    return decodeURIComponent(path);
  } catch {
    return "";
  }
}
