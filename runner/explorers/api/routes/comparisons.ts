import type { Code, Declaration } from "./code.ts";
import { blockAt, captures, lineAt } from "./syntax.ts";
import { methodsIn } from "./views.ts";

const isServer =
  /createServer|\b(Bun|Deno)\.serve|HTTPRequestHandler|PATH_INFO|\.URL\.Path|\breq(uest)?\.(url|method)\b|\bpathname\b/;
/** Such as `base[0] === `, which asks whether a text starts with a slash. */
const ofOneCharacter = /(\w\[(0|-1|[\w.]+\.length - 1)\]|\.(at|charAt)\([^()]*\)|\.slice\((-1|0, ?1)\)) ?$/;
const maxInFile = 200;
const maxAlternatives = 12;

/** Ways to test an address. Each gives the path that passes the test. */
const tests: [RegExp, (found: string) => string][] = [
  [/(?:[=!]==? ?|\bcase |\bpath: ?)["'`](\/[\w./:{}-]*)["'`]/g, (path) => path],
  [/["'`](?:GET|POST|PUT|PATCH|DELETE)(?: |["'`], ?["'`])(\/[\w./:{}<>-]*)["'`]/g, (path) => path],
  [/^[ \t]*["'](\/[\w./:-]*)["']: /gm, (path) => path],
  [/(?:starts[wW]ith\(|HasPrefix\([\w.]+, )["'`](\/[\w./-]+)["'`]/g, (path) => path.replace(/\/$/, "/{id}")],
  [/\/\^(\\\/[^\s$]{1,200})\$\//g, fromPattern],
  [/(?:\br["']\^?|`\^)(\/[^\s"'`]{1,200})["'`]/g, fromPattern],
  [/\b(?:parts|segments)\[0\] [=!]==? ["']([\w-]+)["']/g, (word) => `/${word}`],
];

/** Routes of a server with no framework, which compares the address itself. */
export function comparedRoutes(code: Code): Declaration[] {
  return [...code.files].flatMap(([file, text]) => comparisonsIn(file, text));
}

/** `at` is where the address is tested. Each handler is a part of `text`. */
export function comparisonsIn(file: string, text: string): (Declaration & { at: number })[] {
  if (!isServer.test(text) || isOfBrowser(file, text)) return [];
  return tests.flatMap(([pattern, toPath]) =>
    [...text.matchAll(pattern)].slice(0, maxInFile).flatMap(({ 1: found = "", index }) => {
      if (found === "/" && ofOneCharacter.test(text.slice(Math.max(0, index - 80), index))) return [];
      const bothWays = (path: string) => [path.replace(/\([^()]*\)\?/g, ""), path.replace(/[()?]/g, "")];
      const paths = new Set(alternativesOf(found).map(toPath).flatMap(bothWays));
      return handlersAt(text, index).flatMap(([method, handler]) =>
        [...paths].map((one) => ({ method, path: one, file, handler, at: index })),
      );
    }),
  );
}

/** A server may hold a page's script in a string. */
const isOfBrowser = (file: string, text: string) =>
  !/\.(py|go)$/.test(file) && /\b(window|document|location)\.\w|["']react["']/.test(text) && !text.includes(".listen(");

/** `/(notes|api/notes)/1` is two routes. */
function alternativesOf(pattern: string): string[] {
  const choice = /\((?:\?:)?([\w\\/-]{1,40}(?:\|[\w\\/-]{1,40}){1,8})\)(?!\?)/;
  const isLiteral = (text: string) => !/\\\w/.test(text);
  const { 0: whole, 1: options = "", index = 0 } = choice.exec(pattern) ?? { 0: "", 1: "" };
  if (!whole || !isLiteral(options)) return [pattern];
  const rests = alternativesOf(pattern.slice(index + whole.length));
  const all = options.split("|").flatMap((option) => rests.map((rest) => pattern.slice(0, index) + option + rest));
  return all.slice(0, maxAlternatives);
}

function fromPattern(pattern: string): string {
  let count = 0;
  return pattern
    .replace(/\(\?P?<(\w+)>[^()]*\)/g, "{$1}")
    .replace(/\((?:\?:)?([\w-]+)(?:\|[\w-]+)*\)/g, "$1")
    .replace(/\((?!\?:|\\?\/)[^()]*\)|(?:\\[dw]|\[[^\]]*\])[+*]/g, () => `{id${count++ || ""}}`)
    .replace(/\\\/\?|\/\?|\?:|[\\$]/g, "");
}

/** The methods are named beside the test, under it, where its result is used, or by the function around it. */
function handlersAt(text: string, index: number): [method: string, handler: string][] {
  const line = lineAt(text, index);
  const result = /^\s*(?:const |let |var )?(\w+) :?= /.exec(line)?.[1];
  const after = text.slice(index, index + 8000);
  const uses = result ? [...after.matchAll(new RegExp(String.raw`\bif\b.{0,100}\b${result}\b`, "g"))] : [];
  const blocks = uses.length > 0 ? uses.map((use) => blockAt(after, use.index)) : [blockAt(text, index)];
  const around = captures(text.slice(Math.max(0, index - 8000), index), /\bdef do_([A-Z]+)/g).slice(-1);
  return blocks.flatMap((block) => {
    // A test that turns other addresses away guards all that follows it.
    const handler = /!==? ?["'`]\/|\bif \(?(!|not )/.test(lineAt(block, 0)) ? after.slice(0, 3000) : block;
    const served = [methodsIn(lineAt(block, 0)), around, methodsIn(handler)].find((named) => named.length > 0);
    return (served ?? ["GET"]).map((method): [string, string] => [method, handler]);
  });
}
