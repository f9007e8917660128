import { shellWord } from "../../../lib/shell.ts";

export interface Token {
  /** Without its quotes. */
  text: string;
  isOperator: boolean;
}

/** The one variable that a quoted word leaves to the shell: each side may have its own port. */
export const ownPort = "$PORT";

const operator = /\|\||&&|2>&1|[2&]?>>?|<<<|[|;&<]/y;
const word = /(?:[^\s|;&<>'"\\]|\\.|'[^']*'|"(?:[^"\\]|\\.)*")+/sy;
const piece = /\\(.)|'([^']*)'|"((?:[^"\\]|\\.)*)"/gs;

/** The words and operators of a command line, with nothing expanded. Nothing when a quote is left open. */
export function splitLine(line: string): Token[] | undefined {
  const tokens: Token[] = [];
  for (let rest = line.trim(); rest !== "" && !rest.startsWith("#"); ) {
    const sign = startOf(rest, operator);
    const raw = sign ?? startOf(rest, word);
    if (!raw) return undefined;
    tokens.push({ text: sign ?? unquote(raw), isOperator: sign !== undefined });
    rest = rest.slice(raw.length).trimStart();
  }
  return tokens;
}

function startOf(text: string, pattern: RegExp): string | undefined {
  pattern.lastIndex = 0;
  return pattern.exec(text)?.[0];
}

const unquote = (raw: string) =>
  raw.replace(piece, (_, escaped?: string, single?: string, double = "") => {
    return escaped ?? single ?? double.replace(/\\(["\\$`])/g, "$1");
  });

/** A word that reaches the program as it is. */
export function quote(text: string): string {
  if (text.includes(ownPort)) {
    const parts = text.split(ownPort).map((part) => part && quote(part));
    return parts.join(`"${ownPort}"`);
  }
  return shellWord(text);
}
