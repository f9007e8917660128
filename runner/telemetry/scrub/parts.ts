import { isMap } from "../../../crds/lenient-read.ts";
import { parseJson } from "../../../lib/json.ts";
import { toTemplate } from "../../explorers/api/route.ts";
import type { RawRequest } from "../recording.ts";

const maxSegments = 20;
const maxPairs = 40;
const maxBodyLength = 256 * 1024;

export type Pair = [name: string, value: string];

/** A request taken apart, with its values still in it. */
export interface Parts {
  /** `param` is the name of the route's parameter in that place, where the tracer told it. */
  segments: { text: string; param?: string }[];
  query: Pair[];
  json?: unknown;
  form?: Pair[];
}

export function partsOf({ target, template, body = "", contentType = "" }: RawRequest): Parts {
  const pattern = template === undefined ? [] : toTemplate(template).split("/").slice(1);
  const address = target?.replace(/^https?:\/\/[^/?#]*|#.*/gi, "");
  const [path = "", search = ""] = address?.split(/\?(.*)/s) ?? [];
  const texts = address === undefined ? pattern : path.replace(/^\//, "").split("/", maxSegments).map(decoded);
  // A router that is mounted under a prefix may know only the end of its route.
  const offset = texts.length - pattern.length;
  const fits = pattern.every((part, index) => part.includes("{") || part === texts[index + offset]);
  const segments = texts.map((text, index) => {
    const param = fits ? /\{(\w+)\}/.exec(pattern[index - offset] ?? "")?.[1] : undefined;
    return { text: param && address === undefined ? "1" : text, param };
  });
  return { segments, query: pairsIn(search), ...(body.length <= maxBodyLength && payloadOf(body, contentType)) };
}

function payloadOf(body: string, contentType: string): Pick<Parts, "json" | "form"> {
  const json = body && parseJson(body);
  if (isMap(json) || Array.isArray(json)) return { json };
  const isForm = contentType ? contentType.includes("urlencoded") : /^[\w%[\].-]+=\S*$/.test(body);
  return isForm && body ? { form: pairsIn(body) } : {};
}

const pairsIn = (text: string): Pair[] => (text ? [...new URLSearchParams(text)].slice(0, maxPairs) : []);

function decoded(segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    return segment;
  }
}
