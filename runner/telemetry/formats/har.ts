import { getPublicSuffix } from "tough-cookie";
import { z } from "zod";
import { groupBy } from "../../../lib/lists.ts";
import { plural } from "../../../lib/text.ts";
import { harSchema } from "../../project/mocks/har.ts";
import { isMethod, type Recording, statusOf } from "../recording.ts";
import { fitting } from "./lenient.ts";

const pairsSchema = fitting(z.object({ name: z.string(), value: z.string().default("") }));

const entriesSchema = fitting(
  z.object({
    request: z.object({
      method: z.string().toUpperCase().refine(isMethod),
      url: z.url({ protocol: /^https?$/ }),
      headers: pairsSchema,
      postData: z.object({ mimeType: z.string().nullish(), text: z.string().nullish(), params: pairsSchema }).nullish(),
    }),
    response: z.object({ status: z.unknown().optional() }).nullish(),
  }),
);
type Request = z.infer<typeof entriesSchema>[number]["request"];

/** The requests to the site that was recorded. Nothing when it is no HAR file. */
export function harRecording(document: unknown): Recording | undefined {
  const har = harSchema.safeParse(document).data;
  if (!har) return undefined;
  const entries = entriesSchema.parse(har.log.entries);
  const site = ownSite(entries.map(({ request }) => request));
  const own = entries.filter(({ request }) => siteOf(request.url) === site);
  const requests = own.map(({ request: { method, url, postData }, response }) => ({
    method,
    target: url,
    status: statusOf(response?.status),
    body:
      postData?.text ||
      new URLSearchParams(postData?.params.map(({ name, value }): [string, string] => [name, value])).toString(),
    contentType: postData?.mimeType ?? undefined,
  }));
  const [foreign, odd] = [entries.length - own.length, har.log.entries.length - entries.length];
  const leftOut = [
    ...(foreign > 0 ? [`${plural(foreign, "request")} to other sites left out`] : []),
    ...(odd > 0 ? [`${plural(odd, "record")} not understood`] : []),
  ];
  return { requests, exceptions: [], leftOut };
}

/** `shop.example` for both `www.shop.example` and `api.shop.example`. */
function siteOf(url: string): string {
  const { hostname } = new URL(url);
  return getPublicSuffix(hostname, { allowSpecialUseDomain: true, ignoreError: true }) ?? hostname;
}

/** A page may call its analytics more often than its own server, but it names itself in each call. */
function ownSite(requests: Request[]): string | undefined {
  const called = new Set(requests.map(({ url }) => siteOf(url)));
  const votes = groupBy(requests, ({ url, headers }) => {
    const page = headers.find(({ name, value }) => /^(referer|origin)$/i.test(name) && URL.canParse(value))?.value;
    return siteOf(page && called.has(siteOf(page)) ? page : url);
  });
  return [...votes].sort(([, a], [, b]) => b.length - a.length)[0]?.[0];
}
