import { distinct } from "../../../lib/lists.ts";
import { knownCredentials } from "../credentials.ts";
import type { Ground } from "../explorer.ts";
import type { Call } from "./call.ts";
import type { Route } from "./route.ts";
import { captures } from "./routes/syntax.ts";

type Headers = Call["headers"];

const maxWays = 30;
const keyVariable = /(^|_)(API|ADMIN|AUTH|ACCESS|APP|WRITE|BEARER)_?(KEY|TOKEN|SECRET)S?$|^(TOKEN|KEY)$/;

export const tokenKey = /^((access|auth|id|session|api)?_?token|jwt|access|(api_?)?key|session(_?id)?)$/i;

export const isAuthHeader = (name: string) => /auth|token|api-?key|secret|session|^x-.*key$/.test(name);

/** The ways in which an app may take a token, those that its code and docs name first. */
export function headersFor(token: string, routes: Route[], inCode: string[] = []): Headers[] {
  const named = routes.flatMap(({ headers, examples }) =>
    [headers, ...examples.map((one) => one.headers ?? {})].flatMap(Object.keys),
  );
  const own = [...new Set([...[...named, ...inCode].filter(isAuthHeader), "x-api-key"])].filter(
    (name) => !/^authorization$|[cx]srf/.test(name),
  );
  return [
    { authorization: `Bearer ${token}` },
    ...own.slice(0, 3).map((name) => ({ [name]: token })),
    { authorization: `Token ${token}` },
    { authorization: token },
  ];
}

/** What needs no login: keys in the service's variables, defaults in its code, and the headers of its docs' examples. */
export async function standingAuth(routes: Route[], ground: Ground): Promise<Headers[]> {
  const source = [...(await ground.sources.head.texts())]
    .filter(([path]) => /\.([cm]?[jt]s|py|go)$/.test(path))
    .map(([, text]) => text)
    .join("\n");
  const defaults = [
    ...source.matchAll(/\b([A-Z][A-Z_]{2,40})(?:["']\]?\)?)?(?: \|\| | \?\? |, | or | = )["']([\w.,:-]{3,80})["']/g),
  ];
  const variables = [
    ...ground.services.head.flatMap(({ env }) => Object.entries(env)),
    ...defaults.map(([, name = "", value = ""]) => [name, value]),
  ];
  const keys = variables.flatMap(([name = "", value = ""]) =>
    keyVariable.test(name) && value ? [value.split(",")[0] ?? ""] : [],
  );
  const documented = routes
    .flatMap(({ examples }) => examples)
    .map(({ headers = {} }) => Object.fromEntries(Object.entries(headers).filter(([name]) => isAuthHeader(name))))
    .filter((headers) => Object.keys(headers).length > 0);
  const accounts = /basic/i.test(source) ? await knownCredentials(ground) : [];
  const basic = accounts.map(({ user = "admin", password }) => ({
    authorization: `Basic ${Buffer.from(`${user}:${password}`).toString("base64")}`,
  }));
  const inCode = captures(
    source,
    /\b(?:headers\[|[hH]eaders?(?:\.[gG]et)?\(|req\.get\(|Header\.Get\()["']([\w-]+)["']/g,
  ).map((name) => name.toLowerCase());
  const ways = [...keys.slice(0, 3).flatMap((key) => headersFor(key, routes, inCode)), ...documented, ...basic];
  return distinct(ways).slice(0, maxWays);
}
