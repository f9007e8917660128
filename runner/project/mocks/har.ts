import { z } from "zod";
import type { Mock, MockReply } from "../../../crds/mock.ts";
import { hostMatches } from "../../../lib/addresses.ts";
import { parseJson } from "../../../lib/json.ts";
import { groupBy } from "../../../lib/lists.ts";
import { exactly, jsonConditions } from "./conditions.ts";
import { bodyOf, type Imported, importEach, lastingHeaders } from "./imported.ts";

const entrySchema = z.object({
  request: z.object({
    method: z.string(),
    url: z.url().transform((url) => new URL(url)),
    postData: z.object({ text: z.string().nullish() }).nullish(),
  }),
  response: z.object({
    // A browser records 0 for a call that failed, and 304 for a body that it had already.
    status: z.int().refine((status) => status >= 200 && status !== 304),
    headers: z.array(z.object({ name: z.string(), value: z.string() })).default([]),
    content: z
      .object({ mimeType: z.string().nullish(), text: z.string().nullish(), encoding: z.string().nullish() })
      .default({}),
  }),
});
type Entry = z.infer<typeof entrySchema>;

export const harSchema = z.object({ log: z.object({ entries: z.array(z.unknown()) }) });

/** Plays back the calls to one host. Those that were recorded more than once get their replies in turn. */
export function harMocks(root: unknown, host: string): Promise<Imported> {
  const har = harSchema.safeParse(root).data;
  if (!har) throw new Error('it is no HAR file, which has "log.entries"');
  const all = har.log.entries.flatMap((entry) => entrySchema.safeParse(entry).data ?? []);
  const entries = all.filter(({ request }) => hostMatches(host, request.url) && request.method !== "OPTIONS");
  if (entries.length === 0) {
    const hosts = [...new Set(all.map(({ request }) => request.url.host))].slice(0, 5);
    const others = hosts.length > 0 ? `, only to ${hosts.join(", ")}` : "";
    const unusable = har.log.entries.length - all.length;
    const why = unusable > 0 ? ` (entries without a method, a URL or a reply's status: ${unusable})` : "";
    throw new Error(`it has no call to ${host}${others}${why}`);
  }
  return importEach([...groupBy(entries, ({ request }) => `${request.method} ${request.url.pathname}`)], rulesFor);
}

/** A call that is like none of those recorded, as one with the time in it would be, gets the first's replies. */
function rulesFor(entries: Entry[]): Mock[] {
  const variants = [...groupBy(entries, ({ request }) => `${request.url.search} ${request.postData?.text}`).values()];
  const [first, ...others] = variants.map((same) => {
    const [{ request }] = same as [Entry];
    const replies = same.map(replyOf);
    return { request, rule: { when: `${request.method} ${request.url.pathname}`, replies } };
  });
  if (!first) return [];
  const particular = (others.length > 0 ? [first, ...others] : [])
    .map(({ request, rule }) => ({ ...rule, with: conditionsOf(request) }))
    .sort((a, b) => Object.keys(b.with).length - Object.keys(a.with).length);
  return [...particular, first.rule];
}

function conditionsOf({ url, postData }: Entry["request"]): NonNullable<Mock["with"]> {
  const body = postData?.text ?? "";
  const json = parseJson(body);
  return {
    ...Object.fromEntries(
      [...url.searchParams.keys()].map((name) => [`query.${name}`, exactly(url.searchParams.get(name) ?? "")]),
    ),
    ...(json === undefined ? body && { body: exactly(body) } : jsonConditions(json)),
  };
}

function replyOf({ response: { status, headers, content } }: Entry): MockReply {
  const lasting = lastingHeaders(headers.map(({ name, value }) => [name, value]));
  const type = lasting["content-type"] ?? content.mimeType ?? "";
  const bytes = Buffer.from(content.text ?? "", content.encoding === "base64" ? "base64" : "utf8");
  return { status, headers: { ...(type && { "content-type": type }), ...lasting }, ...bodyOf(bytes, type) };
}
