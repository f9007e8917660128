import { isUtf8 } from "node:buffer";
import {
  headerNameSchema,
  headerValueSchema,
  type Mock,
  type MockReply,
  mockSchema,
  placeholderPattern,
} from "../../../crds/mock.ts";
import { mapTexts, parseJson } from "../../../lib/json.ts";
import { messageOf } from "../../../lib/text.ts";

/** The rules that a file of another tool gave, and what it holds that no rule can say. */
export interface Imported {
  rules: Mock[];
  leftOut: string[];
}

/** Makes each item's rules. One that throws, or that gives no valid rule, is left out with the reason. */
export async function importEach<T>(
  items: [name: string, item: T][],
  rulesOf: (item: T) => Mock[] | Promise<Mock[]>,
): Promise<Imported> {
  const imported: Imported = { rules: [], leftOut: [] };
  for (const [name, item] of items) {
    try {
      const rules = await rulesOf(item);
      const [issue] = rules.flatMap((rule) => mockSchema.safeParse(rule).error?.issues ?? []);
      if (issue) throw new Error(`${issue.path.join(".")} ${issue.message}`);
      imported.rules.push(...rules);
    } catch (error) {
      imported.leftOut.push(`${name} (${messageOf(error)})`);
    }
  }
  return imported;
}

/** So that nothing in it is taken for a placeholder. */
export const verbatim = (text: string): string => text.replace(placeholderPattern, (whole) => `$${whole}`);

/**
 * JSON is kept as a value, so that mock faults can empty its fields, unless that would change it: a long integer would
 * lose digits. `convert` gives each text its placeholders.
 */
export function bodyOf(bytes: Buffer, type: string, convert = verbatim): Pick<MockReply, "json" | "body" | "encoding"> {
  if (!isUtf8(bytes)) return { body: bytes.toString("base64"), encoding: "base64" };
  const text = new TextDecoder().decode(bytes);
  const json = type.includes("json") && !/[:,[]\s*-?\d{16}/.test(text) ? parseJson(text) : undefined;
  return json === undefined ? { body: convert(text) } : { json: mapTexts(json, convert) };
}

/** They belong to the moment or the connection in which a reply was recorded, or to the page that asked. */
const passing =
  /^(date|age|expires|connection|keep-alive|set-cookie|alt-svc|strict-transport-security|access-control-.*)$/;

export function lastingHeaders(headers: [string, string][]): Record<string, string> {
  const isLasting = ([name, value]: [string, string]) =>
    !passing.test(name) && headerNameSchema.safeParse(name).success && headerValueSchema.safeParse(value).success;
  return Object.fromEntries(
    headers.map(([name, value]): [string, string] => [name.toLowerCase(), verbatim(value)]).filter(isLasting),
  );
}

/** `/users/{id}` as a `when` writes it. A name that is only part of its segment stands for the segment's rest. */
export const pathOfTemplate = (template: string): string =>
  template
    .split("/")
    .map((segment, index, all) => {
      if (/^\{[^{}]+\}$/.test(segment)) return `:${segment.slice(1, -1)}`;
      // A star that ends a path would match deeper paths too.
      return segment.includes("{") && index === all.length - 1 ? ":last" : segment.replace(/\{.*/, "*");
    })
    .join("/");
