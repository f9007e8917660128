import { isMap } from "../../../../crds/lenient-read.ts";
import { foreignYaml } from "../../../../crds/yaml-document.ts";
import { parseJson } from "../../../../lib/json.ts";
import { methods, newRoute, type Route } from "../route.ts";
import { type Fields, mergeShapes, type Shape, shapeOf } from "../shape.ts";
import { kindsIn } from "./uploads.ts";

type Node = Record<string, unknown>;

const maxDepth = 5;
const maxShapes = 20_000;

const list = (value: unknown): unknown[] => (Array.isArray(value) ? value.slice(0, 100) : []);
const text = (value: unknown) => (typeof value === "string" ? value : undefined);
const number = (value: unknown) => (typeof value === "number" ? value : undefined);
const isFile = ({ type, format, items }: Shape) => type === "file" || [format, items?.format].includes("binary");

/** The operations of an OpenAPI or Swagger description. None for any other text. */
export function openApiRoutes(source: string): Route[] {
  if (!/\b(openapi|swagger)["']? ?: ?["']?\d/.test(source)) return [];
  try {
    return new Description(parseJson(source) ?? foreignYaml(source, { despiteErrors: true })).routes();
  } catch {
    return [];
  }
}

class Description {
  readonly #root: Node;
  /** References can make a small file describe a vast tree. */
  #shapesLeft = maxShapes;

  constructor(root: unknown) {
    this.#root = isMap(root) ? root : {};
  }

  routes(): Route[] {
    const server = text(this.#node(list(this.#root.servers)[0]).url) ?? text(this.#root.basePath) ?? "";
    const prefix = server.replace(/^(\w+:)?\/\/[^/]*|^\{\w+\}[^/]*/, "").replace(/\/$/, "");
    return Object.entries(this.#node(this.#root.paths)).flatMap(([path, entry]) => {
      const item = this.#node(entry);
      return methods
        .filter((method) => isMap(item[method.toLowerCase()]))
        .map((method) => newRoute(method, prefix + path, this.#inputs(item, this.#node(item[method.toLowerCase()]))));
    });
  }

  #inputs(item: Node, operation: Node): Partial<Route> {
    const parameters = [...list(item.parameters), ...list(operation.parameters)].map((one) => this.#node(one));
    const placed = (place: string): Fields =>
      Object.fromEntries(
        parameters
          .filter((parameter) => parameter.in === place)
          .map(({ name, schema, required, example, ...inline }) => {
            const shape = mergeShapes({ example, isRequired: required === true }, this.#shape(schema ?? inline));
            return [place === "header" ? String(name).toLowerCase() : name, shape];
          }),
      );
    const content = Object.entries(this.#node(this.#node(operation.requestBody).content));
    const [type = "", written] = content.find(([name]) => name.includes("json")) ?? content[0] ?? [];
    const media = this.#node(written);
    const example = media.example ?? this.#node(Object.values(this.#node(media.examples))[0]).value;
    const form = placed("formData");
    const hasForm = Object.keys(form).length > 0;
    const described = written ? this.#shape(media.schema) : Object.values(placed("body"))[0];
    const body = hasForm
      ? { properties: form }
      : mergeShapes(described, example === undefined ? undefined : shapeOf(example));
    const files = Object.entries(body?.properties ?? {}).flatMap(([name, shape]) => (isFile(shape) ? [name] : []));
    const isUpload = files.length > 0 && (hasForm || type.startsWith("multipart/"));
    return {
      params: placed("path"),
      query: placed("query"),
      headers: placed("header"),
      body,
      upload: isUpload ? { fields: files, kinds: kindsIn(JSON.stringify([files, media.encoding])) } : undefined,
      isForm: hasForm || type.includes("form"),
    };
  }

  #shape(value: unknown, depth = 0): Shape {
    this.#shapesLeft -= 1;
    if (depth > maxDepth || this.#shapesLeft < 0) return {};
    const schema = this.#node(value);
    const choice = [...list(schema.oneOf), ...list(schema.anyOf)].find((one) => this.#node(one).type !== "null");
    const properties = Object.entries(this.#node(schema.properties))
      .filter(([, property]) => this.#node(property).readOnly !== true)
      .map(([name, property]) => [
        name,
        { ...this.#shape(property, depth + 1), isRequired: list(schema.required).includes(name) },
      ]);
    const beyond = (bound: unknown, by: number) => (typeof bound === "number" ? bound + by : undefined);
    const own: Shape = {
      type: text([schema.type].flat().find((type) => type !== "null")),
      format: "contentMediaType" in schema ? "binary" : text(schema.format),
      pattern: text(schema.pattern),
      enum: "const" in schema ? [schema.const] : Array.isArray(schema.enum) ? list(schema.enum) : undefined,
      example: schema.example ?? list(schema.examples)[0] ?? schema.default ?? undefined,
      minimum: beyond(schema.exclusiveMinimum, 1) ?? beyond(schema.minimum, Number(schema.exclusiveMinimum === true)),
      maximum: beyond(schema.exclusiveMaximum, -1) ?? beyond(schema.maximum, -Number(schema.exclusiveMaximum === true)),
      minLength: number(schema.minLength),
      maxLength: number(schema.maxLength),
      minItems: number(schema.minItems),
      items: schema.items ? this.#shape(schema.items, depth + 1) : undefined,
      properties: properties.length > 0 ? Object.fromEntries(properties) : undefined,
    };
    const parts = [...list(schema.allOf), ...(choice ? [choice] : [])];
    return parts.reduce<Shape>((shape, part) => mergeShapes(shape, this.#shape(part, depth + 1)) ?? shape, own);
  }

  /** Follows references within the file. */
  #node(value: unknown, hops = 0): Node {
    if (!isMap(value) || hops > maxDepth) return {};
    const keys = text(value.$ref)?.split("/").slice(1);
    if (!keys) return value;
    const step = (node: unknown, key: string) => (isMap(node) ? node[key.replaceAll("~1", "/")] : undefined);
    return this.#node(keys.reduce(step, this.#root), hops + 1);
  }
}
