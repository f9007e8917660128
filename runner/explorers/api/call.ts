import { isMap } from "../../../crds/lenient-read.ts";
import type { RequestStep } from "../../../crds/step.ts";
import { asText } from "../../../lib/json.ts";
import type { Files } from "./files.ts";
import type { Route } from "./route.ts";

/** A request to a route, in parts that a probe can vary. Values may name variables, as in `${note1}`. */
export interface Call {
  route: Route;
  /** In place of the route's. */
  method?: string;
  /** In place of the route's path, its parameters and the query. */
  address?: string;
  params: Record<string, string>;
  query: [name: string, value: string][];
  headers: Record<string, string>;
  body?: unknown;
  isForm?: boolean;
  /** They make the body a multipart form. */
  files?: Files;
  /** In place of `body`, and sent as it is. */
  rawBody?: string;
  anonymous?: boolean;
  save?: Record<string, string>;
}

export const bareCall = (route: Route): Call => ({ route, params: {}, query: [], headers: {} });

export const variable = (name: string) => `\${${name}}`;
export const isVariable = (value: unknown) => typeof value === "string" && /^\$\{\w+\}$/.test(value);

/** The session encodes what it puts in a variable's place. */
export const encoded = (value: string) =>
  isVariable(value) ? value : encodeURIComponent(Buffer.from(value).toString());

export function addressOf({ route, address, params, query }: Call): string {
  const path = route.path.replace(/\{([^{}]+)\}/g, (_, name) => params[name] ?? "1");
  const search = query.map(([name, value]) => `${encoded(name)}=${encoded(value)}`).join("&");
  return address ?? (search ? `${path}?${search}` : path);
}

export function withOption(call: Call, name: string, ...values: string[]): Call {
  const added = values.map((value): [string, string] => [name, value]);
  return { ...call, query: [...call.query.filter(([other]) => other !== name), ...added] };
}

export const withHeaders = (call: Call, headers: Call["headers"]): Call => ({
  ...call,
  headers: { ...call.headers, ...headers },
});

/** `auth` is the headers that tell the app who the user is. */
export function toStep(call: Call, auth: Call["headers"]): RequestStep {
  const { route, anonymous, save } = call;
  const headers = anonymous ? call.headers : { ...call.headers, ...auth };
  const step = withExampleHosts({
    request: `${call.method ?? route.method} ${addressOf(call)}`,
    ...(route.service && { service: route.service }),
    ...(Object.keys(headers).length > 0 && { headers }),
    ...(anonymous && { anonymous }),
    ...payloadOf(call),
    ...(save && { save }),
  });
  return step.multipart ? { ...step, multipart: { ...step.multipart, ...call.files } } : step;
}

/** An app may fetch an address that it is given, so none from its docs or its data is passed on. */
function withExampleHosts(step: RequestStep): RequestStep {
  const address = /\b(https?(?::\/\/|%3A%2F%2F))(?:[\w.:@[\]-]|%3A|%40)+/gi;
  return JSON.parse(JSON.stringify(step), (_, value) =>
    typeof value === "string" ? value.replace(address, "$1example.com") : value,
  );
}

function payloadOf({ body, rawBody, isForm, files }: Call): Pick<RequestStep, "json" | "form" | "multipart" | "body"> {
  if (rawBody !== undefined) return { body: rawBody };
  if (body === undefined) return {};
  if (!(isForm || files) || !isMap(body)) return { json: body };
  const form = Object.fromEntries(Object.entries(body).map(([name, value]) => [name, asText(value)]));
  return files ? { multipart: form } : { form };
}
