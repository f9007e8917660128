import { posix } from "node:path";
import type { Ground } from "../explorer.ts";
import { plainAddresses, weightOfAddress } from "../impacted.ts";

const maxPages = 12;
const maxShortcuts = 10;

export const servedFolder = /^(.*\/)?(public|static|www|site|docs|dist|src|client|frontend|web)\//;
const pageByFile = /(?:^|\/)(?:pages|app|routes)\/(.*?)\/?(?:index|\+?page)?\.(?:[jt]sx|vue|svelte|astro|mdx?)$/;
/** `app.get("/about"`, `@app.route("/about"`, `HandleFunc("GET /about"`, `path("about/"` and `<Route path="/about"`. */
const pageByRoute =
  /(?:\.(?:get|GET|Get|route)\(|HandleFunc\(|\bpath(?:[(=]|: ?)|\b(?:path(?:name)?|url) ?===?|\bcase|(?=["'`]GET ))\s?["'`](?:GET )?(\/?[\w/.-]{1,80})["'`]/g;
const isNoPage =
  /^\/(api|v\d|static|assets)\b|log-?out|sign-?out|delete|reset|shutdown|[[\]]|\.(?!html?$)\w+$|\/_|layout$/;

function pagesIn(path: string, text: string): string[] {
  if (/\.html?$/.test(path)) {
    const isWhole = /<(!doctype|html|body)/i.test(text) && !/\{%|<%/.test(text);
    const isServed = isWhole && !/(^|\/)(templates|views|partials)\//.test(path);
    return isServed ? [`/${path.replace(servedFolder, "")}`, `/${path}`] : [];
  }
  const byFile = pageByFile.exec(path)?.[1]?.replace(/\([^)/]*\)\/?/g, "");
  const byRoute = [...text.matchAll(pageByRoute)].flatMap(([whole, route = ""]) =>
    route.startsWith("/") || whole.startsWith("path(") ? [posix.join("/", route)] : [],
  );
  return [...(byFile === undefined ? [] : [`/${byFile}`]), ...byRoute];
}

/** Addresses that head's source names and that may be pages, those nearest to the change first. */
export async function namedPages({
  sources,
  change,
  impact,
}: Pick<Ground, "sources" | "change" | "impact">): Promise<string[]> {
  const changed = new Set(change.files.map(({ path }) => path));
  const worth = new Map<string, number>();
  for (const [path, text] of await sources.head.texts()) {
    if (/(^|\/)(tests?|__tests__|fixtures|coverage)\/|\.(test|spec)\./.test(path) || worth.size > 500) continue;
    for (const page of pagesIn(path, text).slice(0, 100)) {
      const place = page.replace(/\/index\.html?$/, "/");
      if (place === "/" || isNoPage.test(place) || worth.has(place)) continue;
      worth.set(place, change.nearness(place) + (changed.has(path) ? 2 : 0));
    }
  }
  for (const place of plainAddresses(impact).filter((one) => one !== "/" && !isNoPage.test(one))) {
    worth.set(place, (worth.get(place) ?? change.nearness(place)) + 4 * weightOfAddress(impact, place, "GET"));
  }
  const ranked = [...worth].sort(([, a], [, b]) => b - a);
  return ranked.slice(0, maxPages).map(([place]) => place);
}

const keyName =
  /^([\w/?.,=[\]-]|Key[A-Z]|Digit\d|F\d|Arrow(Up|Down|Left|Right)|Enter|Escape|Space|Tab|Delete|Backspace|Home|End|Page(Up|Down))$/;
const keyTest = /(?:\b(?:key|code)(?:\.toLowerCase\(\))? ?[!=]==? ?|\bcase )["'`]([^"'`\n]{1,12})["'`]/g;

/** The keys that the changed files listen for, as `press` writes them. Those in changed lines come first. */
export async function namedShortcuts({ sources, change }: Pick<Ground, "sources" | "change">): Promise<string[]> {
  const texts = await sources.head.texts();
  const files = change.files.filter(
    ({ path, isInert }) => !isInert && /key(down|up|press)|\.key\b/i.test(texts.get(path) ?? ""),
  );
  return shortcutsIn(
    [...files.map(({ vicinity }) => vicinity), ...files.map(({ path }) => texts.get(path))].join("\n"),
  );
}

export function shortcutsIn(source: string): string[] {
  const lines = source.split("\n").filter((line) => line.length < 500);
  const keys = lines.flatMap((line, index) =>
    [...line.matchAll(keyTest)].flatMap(([, written = ""]) => {
      const key = written === " " ? "Space" : written;
      if (!keyName.test(key)) return [];
      // A modifier may be tested once, for a block of keys.
      const above = lines.slice(Math.max(index - 6, 0), index).filter((other) => !/\bkey ?[!=]=/.test(other));
      const holds = (modifier: string, text: string) => new RegExp(`(?<!!\\(?\\w{0,9}\\.)(${modifier})Key`).test(text);
      const own = [
        ["ctrl|meta", "Control+"],
        ["alt", "Alt+"],
        ["shift", "Shift+"],
      ] as const;
      const prefix = own.map(([modifier, name]) => (holds(modifier, line) ? name : "")).join("");
      return !prefix && holds("ctrl|meta", above.join("\n")) ? [`Control+${key}`, key] : [prefix + key];
    }),
  );
  return [...new Set(keys)].slice(0, maxShortcuts);
}
