import { sample } from "openapi-sampler";
import { isMap } from "../../../crds/lenient-read.ts";
import type { Mock, MockReply } from "../../../crds/mock.ts";
import { hostMatches } from "../../../lib/addresses.ts";
import { asText, mapTexts } from "../../../lib/json.ts";
import { escapeRegExp } from "../../../lib/text.ts";
import { withinMs } from "../../../lib/time-limit.ts";
import { type Imported, importEach, pathOfTemplate, verbatim } from "./imported.ts";

type Node = Record<string, unknown>;

const methods = ["get", "head", "post", "put", "patch", "delete", "options"];
const maxHops = 10;
const maxSampleLength = 20_000;
/** For all samples of a file: references can make a small one describe a vast tree. */
const samplingMs = 20_000;

/** A rule for each operation, which answers with the example or a sample of its first successful response. */
export function openApiMocks(root: unknown, host: string): Promise<Imported> {
  if (!isMap(root) || !("openapi" in root || "swagger" in root) || !isMap(root.paths))
    throw new Error('it is no OpenAPI description, which has the keys "openapi" and "paths"');
  const description = new Description(root, host);
  // `/users/me` must come before `/users/{id}`.
  const order = (path: string) =>
    path.replace(/[^/]+/g, (part) =>
      part.includes("{") ? (part.endsWith("}") && part.startsWith("{") ? "2" : "1") : "0",
    );
  const operations = Object.keys(root.paths)
    .filter((path) => path.startsWith("/"))
    .sort((a, b) => order(a).localeCompare(order(b)))
    .flatMap((path) => description.methodsOf(path).map((method) => ({ method, path })));
  return importEach(
    operations.map((operation) => [`${operation.method.toUpperCase()} ${operation.path}`, operation]),
    ({ method, path }) => [description.ruleFor(method, path)],
  );
}

class Description {
  readonly #root: Node;
  readonly #prefix: string;
  readonly #deadline = Date.now() + samplingMs;

  constructor(root: Node, host: string) {
    this.#root = root;
    const servers = [root.servers].flat().map((server) => this.#urlOf(this.#node(server)));
    const server = servers.find((url) => url && hostMatches(host, url)) ?? servers[0];
    this.#prefix = String(root.basePath ?? server?.pathname ?? "").replace(/\/$/, "");
  }

  methodsOf(path: string): string[] {
    return methods.filter((method) => isMap(this.#item(path)[method]));
  }

  ruleFor(method: string, path: string): Mock {
    const template = this.#prefix + path;
    const isMixed = template.split("/").some((segment) => /.\{|\}./.test(segment));
    const pattern = template
      .split(/\{[^{}]*\}/)
      .map(escapeRegExp)
      .join("[^/]+");
    return {
      when: `${method.toUpperCase()} ${pathOfTemplate(template)}`,
      ...(isMixed && { with: { path: { matches: pattern } } }),
      reply: this.#replyOf(this.#node(this.#item(path)[method])),
    };
  }

  #replyOf(operation: Node): MockReply {
    const responses = this.#node(operation.responses);
    const codes = Object.keys(responses).sort();
    const code = codes.find((one) => /^[23]/.test(one)) ?? codes.find((one) => one === "default") ?? codes[0] ?? "200";
    const status = Number(code.replace(/xx$/i, "00")) || 200;
    const response = this.#node(responses[code]);
    const content = Object.entries(this.#node(response.content ?? this.#swaggerContent(response)));
    const [type, media] = content.find(([name]) => name.includes("json")) ?? content[0] ?? [];
    if (type === undefined) return { status };
    const value = this.#valueOf(this.#node(media), type);
    const isJson = /json|\*/.test(type);
    const headers = /^application\/json$|\*/.test(type) ? {} : { headers: { "content-type": type } };
    return {
      status,
      ...headers,
      ...(isJson ? { json: mapTexts(value, verbatim) } : { body: verbatim(asText(value)) }),
    };
  }

  #swaggerContent({ schema, examples }: Node): Node {
    const [type = "application/json", example] = Object.entries(this.#node(examples))[0] ?? [];
    return (schema ?? example) === undefined ? {} : { [type]: { schema, example } };
  }

  #valueOf({ example, examples, schema = {} }: Node, type: string): unknown {
    const written = example ?? this.#node(Object.values(this.#node(examples))[0]).value;
    if (written !== undefined) return written;
    const format = type.includes("xml") ? "xml" : "json";
    const sampled = (maxSampleDepth: number, skipNonRequired: boolean) => {
      const options = { format, maxSampleDepth, skipNonRequired, skipWriteOnly: true, quiet: true } as const;
      return withinMs(Math.max(this.#deadline - Date.now(), 1), () => sample(schema as object, options, this.#root));
    };
    const whole = sampled(6, false) ?? null;
    return asText(whole).length > maxSampleLength ? sampled(4, true) : whole;
  }

  #item(path: string): Node {
    return this.#node(this.#node(this.#root.paths)[path]);
  }

  #urlOf({ url, variables }: Node): URL | undefined {
    const filled = String(url ?? "").replace(/\{([^{}]+)\}/g, (_, name) =>
      String(this.#node(this.#node(variables)[name]).default ?? "x"),
    );
    return URL.parse(filled, "https://unnamed.invalid/") ?? undefined;
  }

  #node(value: unknown, hops = 0): Node {
    if (!isMap(value)) return {};
    if (typeof value.$ref !== "string") return value;
    if (!value.$ref.startsWith("#/") || hops > maxHops) throw new Error(`${value.$ref} is not in this file`);
    const keys = decodeURIComponent(value.$ref).split("/").slice(1);
    const step = (node: unknown, key: string) => Object(node)[key.replaceAll("~1", "/").replaceAll("~0", "~")];
    return this.#node(keys.reduce(step, this.#root), hops + 1);
  }
}
