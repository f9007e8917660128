import { headerValueSchema, type MockReply, placeholderPattern } from "../../../crds/mock.ts";
import { asText, mapTexts } from "../../../lib/json.ts";
import type { Parts } from "./call-parts.ts";

/** What the call does not have is left empty. */
export function fill(text: string, values: Parts): string {
  return text.replace(placeholderPattern, (whole, escaped: string, name: string) =>
    escaped ? whole.slice(1) : asText(values(name) ?? ""),
  );
}

/** A placeholder that is the whole text keeps its type. */
function fillValue(text: string, values: Parts): unknown {
  const [first] = text.matchAll(placeholderPattern);
  return first?.[0] === text && !first[1] ? (values(first[2] ?? "") ?? null) : fill(text, values);
}

function bodyOf(reply: MockReply, values: Parts): string | Uint8Array<ArrayBuffer> {
  if ("json" in reply) return JSON.stringify(mapTexts(reply.json, (text) => fillValue(text, values)));
  const { body = "", encoding } = reply;
  return encoding ? Buffer.from(body, encoding) : fill(body, values);
}

export function responseOf(reply: MockReply, values: Parts): Response {
  const status = reply.status ?? 200;
  const headers = new Headers({ "content-type": "json" in reply ? "application/json" : "text/plain; charset=utf-8" });
  for (const [name, written] of Object.entries(reply.headers ?? {})) {
    const value = fill(written, values);
    headers.set(name, headerValueSchema.safeParse(value).success ? value : encodeURI(Buffer.from(value).toString()));
  }
  // Pasted from a real reply, these would describe another body than the mock's.
  for (const name of ["content-length", "content-encoding", "transfer-encoding"]) headers.delete(name);
  return new Response([204, 205, 304].includes(status) ? null : bodyOf(reply, values), { status, headers });
}
