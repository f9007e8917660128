import { isMap } from "../../../../crds/lenient-read.ts";
import { parseJson } from "../../../../lib/json.ts";
import { generalPathOf } from "../../../checks/normalise.ts";
import type { Exchange } from "../../../session/observation.ts";
import { leavesOf } from "../json.ts";
import { type Example, methods, newRoute, type Route } from "../route.ts";
import { shapeOf } from "../shape.ts";

/** How docs say "put yours here" without brackets. */
const placeholder = /^([A-Z]+[_-])*(ID|SLUG|NAME|KEY|CODE|TOKEN)$/;

/** The route that one request stands for. What looks like an id in its path becomes a parameter. */
export function routeFromExample(method: string, example: Example): Route {
  const [path = "", search = ""] = example.address.split(/\?(.*)/);
  let count = 0;
  const template = generalPathOf(path).split("/");
  const general = path
    .split("/")
    .map((segment, index) =>
      placeholder.test(segment) || (template[index] === ":id" && /\d/.test(segment) && !/^v\d/.test(segment))
        ? `{id${count++ || ""}}`
        : segment,
    );
  const query = [...new URLSearchParams(search)].map(([name, value]) => {
    const choices = value.split("|");
    return [name, choices.length > 1 ? { enum: choices } : { example: /^[^<{:.…$]/.test(value) ? value : undefined }];
  });
  const payload = example.json ?? example.form;
  return newRoute(method, general.join("/"), {
    query: Object.fromEntries(query),
    body: payload === undefined ? undefined : shapeOf(payload),
    isForm: example.form && true,
    examples:
      /[{<:$|[…*]|=(&|$)/.test(example.address) || path.split("/").some((segment) => placeholder.test(segment))
        ? []
        : [example],
  });
}

/** What is not for the browser alone: its writes, and its reads of JSON. */
export function trafficRoutes(traffic: readonly Exchange[]): Route[] {
  return traffic.slice(0, 2000).flatMap(({ method, url, headers, body = "", reply, result }) => {
    const { hostname, pathname, search } = new URL(url);
    const json = parseJson(body);
    const isData = json !== undefined || /json/.test(reply?.headers["content-type"] ?? "") || method === "DELETE";
    const isOwn = /^(localhost|127\.0\.0\.1)$/.test(hostname) && !/^\/(_|@|socket\.io)/.test(pathname);
    if (!isData || !isOwn || !methods.includes(method) || Number(result) >= 400) return [];
    const form = /urlencoded/.test(headers["content-type"] ?? "")
      ? Object.fromEntries(new URLSearchParams(body))
      : undefined;
    const route = routeFromExample(method, { address: pathname + search, json, form, isDocumented: false });
    // Its ids are head's own, so it teaches shapes and is not sent again.
    return [{ ...route, examples: [] }];
  });
}

/** The addresses on the app itself that a JSON reply points to. */
export function linksIn(json: unknown): { source: string; address: string; written: string }[] {
  return (isMap(json) || Array.isArray(json) ? leavesOf(json) : []).flatMap(({ source, value }) => {
    const address =
      typeof value === "string"
        ? /^(?:GET |https?:\/\/(?:localhost|127\.0\.0\.1)(?::\d+)?)?(\/(?!\/)[\w./?=&%:{}-]{1,200})$/.exec(value)?.[1]
        : undefined;
    return address ? [{ source, address, written: String(value) }] : [];
  });
}
