import { distinct } from "../../lib/lists.ts";
import type { Ground } from "./explorer.ts";

export interface Credentials {
  /** A name or an email address. Absent where the app asks only for a password. */
  user?: string;
  password: string;
}

const maxCandidates = 4;
const ofAnotherService = /DB|DATABASE|POSTGRES|PG|MYSQL|MONGO|REDIS|SMTP|^E?MAIL|PROXY/;
const telling = /(^|\/)(readme[^/]*|[^/]*(seed|fixture|demo)[^/]*(\/[^/]+)?)$/i;
const value = String.raw`["'\x60*]*\s*(?:[:=]|is)?\s*["'\x60*]+([^\s"'\x60*]{3,64})["'\x60*]|\s*[:=]\s*([^\s"'\x60*,;()]{3,64})`;
const userPattern = new RegExp(String.raw`\b(?:user(?: ?name)?|login|e-?mail)(?:${value})`, "gi");
const passwordPattern = new RegExp(String.raw`\bpass(?:word)?(?:${value})`, "gi");
/** A shorter number is more likely a pin of a circuit board. */
const pinPattern = /(?<![a-z])pin(?: ?code)?["'`*]*\s*(?:[:=]|is)?\s*["'`*]*(\d{4,12})\b/gi;
const pairPattern =
  /\b(?:(?:log|sign) ?in|account|credentials)\b.{0,80}?[ `*]([\w.@+-]{3,64})[`*]* (?:\/|(?:with|and)(?: the)? password) [`*]*([^\s`*]{3,64})/gi;

/** Accounts that the project itself gives away for trying it: in its variables, its README and its seed data. */
export async function knownCredentials({ services, sources }: Pick<Ground, "services" | "sources">) {
  const texts = [...(await sources.head.texts())].filter(([path]) => telling.test(path));
  const found = [...services.head.flatMap(({ env }) => inVariables(env)), ...texts.flatMap(([, text]) => inText(text))];
  return distinct(found).slice(0, maxCandidates);
}

function inVariables(env: Record<string, string>): Credentials[] {
  return Object.entries(env).flatMap(([name, password]) => {
    const isPin = /(^|_)PIN(_?CODE)?$/.test(name) && /^\d{4,12}$/.test(password);
    const prefix = isPin ? name.replace(/PIN(_?CODE)?$/, "") : /^(.*?)PASS(WORD|PHRASE|CODE)?$/.exec(name)?.[1];
    if (prefix === undefined || ofAnotherService.test(prefix) || !password) return [];
    const names = ["USERNAME", "USER", "EMAIL", "LOGIN", "NAME"].map((suffix) => `${prefix}${suffix}`);
    return [{ user: [...names, prefix.slice(0, -1)].map((other) => env[other]).find(Boolean), password }];
  });
}

function inText(text: string): Credentials[] {
  const users = [...text.matchAll(userPattern)];
  const labelled = [...text.matchAll(passwordPattern)].map((match) => {
    const user = users.findLast(({ index }) => index < match.index && match.index - index < 200);
    return { user: user?.[1] ?? user?.[2], password: match[1] ?? match[2] ?? "" };
  });
  const paired = [...text.matchAll(pairPattern)].map(([, user, password = ""]) => ({ user, password }));
  const pins = [...text.matchAll(pinPattern)].map(([, password = ""]) => ({ password }));
  return [...paired, ...labelled, ...pins];
}

export const emailOf = (user: string): string => (user.includes("@") ? user : `${user}@example.com`);
