import { posix } from "node:path";
import { unescape as unescapeText } from "node:querystring";
import { FlattenMap, type TraceMap } from "@jridgewell/trace-mapping";
import { isWebUrl, pathOf, type ServiceFiles } from "./service-files.ts";

export interface Script {
  /** A URL or a path, as V8 names it. */
  url: string;
  text: string;
}

export interface FoundMap {
  map: TraceMap;
  /** What its sources are relative to: a path on the service's disk, or in a URL. */
  folder: string;
  files: ServiceFiles;
}

/** The disk comes first: a request for a map would show in the app's log, and only on one side. */
export async function findSourceMap(script: Script, services: ServiceFiles[]): Promise<FoundMap | undefined> {
  const link = mapLinkOf(script.text);
  const path = pathOf(script.url);
  for await (const { text, at, files } of candidates(script, path, link, services)) {
    const map = text === undefined ? undefined : parseMap(text);
    if (map) return { map, folder: posix.dirname(at), files };
  }
  return undefined;
}

async function* candidates(script: Script, path: string, link: string | undefined, services: ServiceFiles[]) {
  const isServed = isWebUrl(script.url);
  for (const files of services) {
    if (link?.startsWith("data:")) {
      yield { text: decodeDataUrl(link), at: path, files };
      return;
    }
    for (const file of isServed ? await files.servedAs(path) : [path]) {
      if (isServed && (await files.read(file)) !== script.text) continue;
      // A bundler's "hidden" map lies beside the script with no link to it.
      const linked = link ? [posix.join(posix.dirname(file), pathOf(link))] : [];
      for (const at of new Set([...linked, `${file}.map`])) yield { text: await files.read(at), at, files };
    }
  }
  if (!isServed || !link || !URL.canParse(link, script.url)) return;
  const url = new URL(link, script.url);
  if (url.origin !== new URL(script.url).origin) return;
  for (const files of services) yield { text: await files.download(url), at: url.pathname, files };
}

function mapLinkOf(text: string): string | undefined {
  const marker = "# sourceMappingURL=";
  const at = text.lastIndexOf(`//${marker}`);
  return at < 0 ? undefined : /^[^\s"'`]+(?=\s|$)/.exec(text.slice(at + marker.length + 2))?.[0];
}

function decodeDataUrl(url: string): string {
  const comma = url.indexOf(",");
  const data = url.slice(comma + 1);
  return url.slice(0, comma).endsWith(";base64") ? Buffer.from(data, "base64").toString() : unescapeText(data);
}

function parseMap(text: string): TraceMap | undefined {
  try {
    const map = new FlattenMap(text);
    return map.sources.length > 0 ? map : undefined;
  } catch {
    return undefined;
  }
}
