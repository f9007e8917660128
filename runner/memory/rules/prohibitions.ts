import type { Rule } from "../../../crds/rule.ts";

/** What a rule forbids, so plainly that no model is needed to see a breach. */
export interface Prohibition {
  /** Pieces of code. */
  texts: string[];
  /** Given under `forbid`, and so meant to the letter. */
  isLiteral: boolean;
  /** What to use in their place, whose own source needs them. */
  replacements: string[];
  /** It stands under a heading that may limit it, such as "Server components". */
  isUnderTopic: boolean;
}

const span =
  /`([^`]+)`|(?<![\w/.@`-])([A-Za-z_$][\w$]+(?:\.[A-Za-z_$][\w$]+)+(?:\(\))?|[A-Za-z_$][\w$]+\(\))(?![\w/`-])/g;
const fileOrHost =
  /\.([cm]?[jt]sx?|py|go|rb|md|ya?ml|toml|txt|lock|css|html|com|org|io|net|dev)$|^(?!res|response).*\.json$/i;

export const packageName = /^@?[a-z][a-z\d/:-]*$/;

// In these patterns each piece of code is written as `§N`.
const code = "§\\d+";
const codes = `(?:(?:the|a|raw|bare|plain|native|global) )*(${code}(?:(?:,? (?:or|and|nor)|,| ?/) ?${code})*)`;
const noun = "(?: (?:statements?|calls?|types?|keyword|functions?|methods?|library|package|module))?";
const everywhere =
  "(?: (?:here|directly|anywhere|at all|ever|any ?more|please|in (?:this|the|our) (?:repo(?:sitory)?|code ?base|project)|in (?:new |our |the |production |committed |app )*code))*";
const banned = `${codes}${noun}${everywhere}`;
const courtesy =
  "(?:(?:please|we|you|always|should|must|just|nit:|as a rule,|our convention is to|in this (?:repo|codebase|project),?) )*";
const never = "(?:never|do not|don't|must not|should not|shouldn't|not|stop|no longer)";
const verb = "(?:use|using|call|calling|import|importing|add|write|commit|leave)";
const better = `(?:(?:the|our|a|an|shared) )*(?:${code}(?:(?:,? (?:or|and)|,| ?/) ?${code})*(?: (?:helper|function|from ${code}))*|[\\w-]+(?: (?:helper|module|logger))?)`;
/** A reason or a way out may follow. Anything else could be a condition. */
const ending = "(?:$|[;:]| [—–-] |—|,? (?:because|since|as it|it |use |(?:and|we|we always) use )| \\(use )";

const wordings = [
  `${courtesy}${never}(?: ever)?:? ${verb} ${banned}`,
  `${courtesy}(?:avoid|never|no):?(?: using| the use of| more)? ${banned}`,
  `${courtesy}(?:use|call|log with) ${better}${everywhere}(?:,? (?:instead of|rather than|in place of|and not|and never)|[,;] (?:not|${never}(?: ${verb})?)) ${banned}`,
  `(?:using )?${codes}${noun} (?:is|are) (?:forbidden|banned|prohibited|not allowed)${everywhere}`,
  `${codes} (?:must|should) (?:not|never) be (?:used|called)${everywhere}`,
].map((wording) => new RegExp(`^${wording}${ending}`, "i"));

const hedges =
  /\b(except|exceptions?|unless|apart from|other than|outside|but|however|only|if|when(ever)?|where(ver)?|until|without|fine|ok(ay)?|(?<!not )allowed|acceptable|exempt|may|maybe|perhaps|usually|generally)\b|\?|(^|[.!:] )(in (?!this (repo|codebase|project))|inside |within |for |on |during |while )/i;

/** Nothing for a rule with a condition or an exception, and for any wording that is not known to be plain. */
export function prohibitionOf({
  text,
  paths = [],
  forbid,
  quiets,
}: Omit<Rule, "id" | "origin">): Prohibition | undefined {
  if (quiets || forbid?.length === 0) return undefined;
  if (forbid) return { texts: forbid, isLiteral: true, replacements: [], isUnderTopic: false };
  const pieces: string[] = [];
  const words = withoutScope(text, paths)
    .replaceAll("’", "'")
    .replace(span, (whole, quoted, bare) =>
      bare && fileOrHost.test(bare) ? whole : `§${pieces.push(quoted ?? bare) - 1}`,
    )
    .replace(/\*\*|__/g, "");
  const piecesIn = (part: string) => [...part.matchAll(/§(\d+)/g)].flatMap(([, index]) => pieces[Number(index)] ?? []);
  if (hedges.test(words)) return undefined;

  const listIn = (part: string) => wordings.map((wording) => wording.exec(part)?.[1]).find(Boolean);
  const texts: string[] = [];
  let isUnderTopic = false;
  for (const sentence of words.split(/[.!](?: |$)/)) {
    const starts = [0, ...[...sentence.matchAll(/: /g)].map(({ index }) => index + 2)];
    const start = starts.find((index) => listIn(sentence.slice(index)));
    const label = sentence.slice(0, start ?? starts.at(-1)).replace(/^(important|note|critical|rule): /i, "");
    // Under "Bad:" or "Not:", the words that follow are what is wrong.
    if (/\b(not|bad|wrong|never|avoid|don't|example)\b/i.test(label)) continue;
    isUnderTopic ||= label !== "" && texts.length === 0;
    if (start === undefined) continue;
    // "Do not import `$state`" leaves its use free.
    const isMeant = (piece: string) => !/\bimport(ing)? /i.test(sentence) || packageName.test(piece);
    texts.push(...piecesIn(listIn(sentence.slice(start)) ?? "").filter(isMeant));
  }
  const replacements = pieces.filter((piece) => !texts.includes(piece));
  return texts.length > 0 ? { texts, isLiteral: false, replacements, isUnderTopic } : undefined;
}

const place =
  /(^| )(?:in|under|inside|within) (?:the |our )?(this \w+|`[^`]+`|[\w.*/-]*[\w*/])(?: folder| directory| files)?,?/gi;

/** A place that the rule's paths hold it to is no further condition. */
function withoutScope(text: string, paths: string[]): string {
  const parts = paths.map((glob) => `/${glob.replace(/[{},]/g, "/")}/`);
  const isScope = (name: string) =>
    /^this (file|folder|directory|module|package)$/i.test(name)
      ? paths.length > 0
      : parts.some((glob) => glob.includes(`/${name.replaceAll("`", "").replace(/^\.?\/|\/$/g, "")}/`));
  return text.replace(place, (whole, _, name) => (isScope(name) ? "" : whole)).trim();
}
