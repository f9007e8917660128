import { posix } from "node:path";
import type { Exchange, Observation } from "../session/observation.ts";
import type { Check, Failure } from "./failure.ts";
import { pathOf } from "./normalise.ts";

const kinds = ["script", "stylesheet", "image", "font"];
/** Asked for on the off chance, or supplied only by a hosting platform. */
const optional =
  /favicon|apple-touch-icon|\.(ico|map)$|hot-update|livereload|\.local\.\w+$|^\/(_vercel|\.netlify|cdn-cgi|__)/;
/** Without one, an image's address is likely to be something that a user typed. */
const imageEnding = /\.(png|jpe?g|gif|svg|webp|avif)$/i;
/** The browser drops such a reply before any script sees it, so only the console tells. */
export const refusedStyle = /^Refused to apply style from '([^']+)' because its MIME type \('([^']*)'\)/;

const fileOf = (url: string) => pathOf(url).replace(/[?#].*/, "");

/** A file's name without its folder and its content hash, so that an old miss is known again after a build or a move. */
function stableName(url: string): string {
  const { name, ext } = posix.parse(fileOf(url).slice(-200));
  const withoutHash = name
    .replace(/[.-](?=[\w-]{0,7}[A-Z\d_])[\w-]{8}$/, "*")
    .replace(/[.-]?(?=[a-z]{0,40}\d)[a-z\d]{8,}/gi, "*");
  return `${withoutHash.replace(/\d+/g, "*")}${ext}`;
}

/** What the address of the asset in a finding's title is sure to contain. */
export const assetIn = (title: string): string => /^The \w+ ([^\s*]*)/.exec(title)?.[1] || "/";

function faultOf({ result, reply }: Exchange): string | undefined {
  if (result === 404 || result === 410) return `answers ${result}`;
  const isPage = result === 200 && reply?.headers["content-type"]?.startsWith("text/html");
  return isPage ? "answers with an HTML page" : undefined;
}

const miss = (resourceType: string, url: string, fault: string): Failure => ({
  kind: "missing-asset",
  key: `${resourceType} ${stableName(url)}`,
  title: `The ${resourceType} ${stableName(url)} is missing`,
  expected: `The page's ${resourceType} loads`,
  actual: `GET ${pathOf(url)} ${fault}`,
});

function refusedStyles({ console = [], page }: Observation): Failure[] {
  if (!page || !URL.canParse(page.url)) return [];
  return console.flatMap(({ text }) => {
    const [, url, type] = refusedStyle.exec(text) ?? [];
    if (!url?.startsWith(`${new URL(page.url).origin}/`) || optional.test(fileOf(url))) return [];
    return miss("stylesheet", url, `answers with ${type || "no content type"}, which the browser refuses as a style`);
  });
}

function missesAmongReplies({ exchanges = [], page }: Observation): Failure[] {
  const matters = ({ url, resourceType, headers }: Exchange) => {
    if (resourceType === "font")
      return !exchanges.some((other) => other.resourceType === "font" && !faultOf(other) && isSameFace(url, other.url));
    if (resourceType !== "image") return true;
    // A page that hides or replaces a missing image expects it to be missing.
    const shows = page?.brokenImages?.includes(url) || fileOf(headers.referer ?? "").endsWith(".css");
    return shows && imageEnding.test(fileOf(url));
  };
  return exchanges.flatMap((exchange) => {
    const { url, resourceType = "" } = exchange;
    const fault = kinds.includes(resourceType) && !optional.test(fileOf(url)) && faultOf(exchange);
    return fault && matters(exchange) ? miss(resourceType, url, fault) : [];
  });
}

export const missingAsset: Check = (observation) => {
  const misses = missesAmongReplies(observation);
  return [...misses, ...refusedStyles(observation).filter(({ key }) => misses.every((known) => known.key !== key))];
};

/** A style sheet lists a font in several formats, and needs only one. */
const isSameFace = (a: string, b: string) => posix.parse(fileOf(a)).name === posix.parse(fileOf(b)).name;
