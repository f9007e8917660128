import { posix } from "node:path";

const maxPaths = 10;

const path = /(?:`[^`\s]+`|[\w@.*][\w@.*/[\]-]*[\w*/])/.source;
const list = `${path}(?:(?:,? (?:and|or) |, )${path})*`;
const place = new RegExp(
  `\\b(?:in|inside|under|within|throughout|across) (?:the |our |any |all )?(${list})( (?:(?:sub)?(?:folder|director)|dir\\b|files))?`,
  "gi",
);

const puts =
  /\b(?:go(?:es)?|lives?|belongs?|put|placed?|keep|kept|defined?|declared?|stored?|found|documented|listed|add(?:ed)?|be|is|are)(?: \S+){0,3} $/i;
const judges =
  /\b(?:never|not|don't|no|avoid)\b[^,;.]*$|^(?:\S+ ){2,4}(?:fine|ok|okay|allowed|acceptable|banned|forbidden) $/i;
const excepts = /\b(?:except|only|but|not|like|as|than)(?: for)? $/i;

/** Whether, after these words, a place is an exception or where something is to be put, and so no scope. */
const locates = (before: string) =>
  excepts.test(before) || (puts.test(before) && !judges.test(before.replace(/\.(?=\w)/g, "")));

/** "Use the helper in lib/money.ts" names a thing by its place. "Use the helper in src/api/" may not. */
const namesThing = /\b(?:use|call|import|see) (?:the|our) (?:\S+ ){1,3}$/i;

const kinds: [RegExp, string[]][] = [
  [
    /\b(?:in|for) (?:our |the |all |unit )?(?:tests|specs|test (?:files|code))\b/i,
    ["**/*.test.*", "**/*.spec.*", "**/*_test.*", "**/test_*", "**/{test,tests,spec,__tests__}/**"],
  ],
  [/\bin (?:our |the |all )?migrations\b/i, ["**/{migrations,migrate}/**"]],
];

/** The globs that a sentence limits itself to. `file` is the one that it was said on. Undefined means all files. */
export function scopeOf(sentence: string, file?: string): string[] | undefined {
  const named = [...sentence.matchAll(place)].flatMap(({ 1: names = "", 2: noun, index }) => {
    const before = sentence.slice(0, index);
    if (locates(before)) return [];
    const globs = names.split(/,? (?:and|or) |, /).flatMap((name) => globOf(name, noun?.trim()) ?? []);
    return namesThing.test(before) ? globs.filter((glob) => glob.includes("*")) : globs;
  });
  const ofKind = kinds.flatMap(([pattern, globs]) => {
    const at = sentence.search(pattern);
    return at >= 0 && !locates(sentence.slice(0, at)) ? globs : [];
  });
  const paths = [named, file ? nearby(sentence, file) : [], ofKind].find(({ length }) => length > 0);
  return paths && [...new Set(paths)].slice(0, maxPaths);
}

function nearby(sentence: string, file: string): string[] {
  const [, noun] = /\b(?:in|for|within|under) this (file|module|folder|directory|package)\b/i.exec(sentence) ?? [];
  if (!noun) return [];
  if (/file|module/i.test(noun)) return [literal(file)];
  const [own] = (/package/i.test(noun) && /^(?:packages|apps|libs|crates|services)\/[^/]+(?=\/)/.exec(file)) || [];
  const folder = own ?? posix.dirname(file);
  return folder === "." ? [] : [`${literal(folder)}/**`];
}

const literal = (path: string) => path.replace(/[\\*?[\]{}()!]/g, "\\$&");

const sourceFile = /\w\.(?:[cm]?[jt]sx?|py|rb|go|rs|java|kt|php|cs|sql|sh|vue|svelte|s?css|html|ya?ml|toml|md)$/;

/** A slash alone makes no path: "and/or" has one, and so has a route. */
function globOf(written: string, noun: string | undefined): string | undefined {
  const isCode = written.startsWith("`");
  const name = written.replaceAll("`", "").replace(/^\.\//, "");
  if (!/^[\w@.*][\w@.*/[\]{},-]*$/.test(name) || name.includes("..")) return undefined;
  if (name.includes("*")) return name.includes("/") ? name : `**/${name}`;
  if (/^\.\w+$/.test(name)) return noun === "files" ? `**/*${name}` : undefined;
  if (/\/.*\.\w+$/.test(name) || (sourceFile.test(name) && (isCode || /^[a-z]/.test(name)))) return anywhere(name);
  const isFolder =
    name.endsWith("/") ||
    (name.includes("/") && (isCode || /^(?:src|lib|app|apps|packages|test|tests|server|client)\//.test(name))) ||
    (noun !== undefined && noun !== "files" && !/^(?:this|that|same|root|own|a|one|each|every|parent)$/i.test(name));
  return isFolder ? anywhere(`${name.replace(/\/$/, "")}/**`) : undefined;
}

/** People name a place by the end of its path. */
const anywhere = (glob: string) => (/^[^/]+(?:\/\*\*)?$/.test(glob) ? `**/${glob}` : glob);
