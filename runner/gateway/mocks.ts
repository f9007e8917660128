import type { Mock, Mocks } from "../../crds/mock.ts";
import { parseRequestLine } from "../../crds/step.ts";
import { hostMatches } from "../../lib/download.ts";

/** The first mock that fits. A host named in full comes before a wildcard. */
export function findMock(mocks: Mocks, method: string, url: URL): Mock | undefined {
  return Object.entries(mocks)
    .filter(([host]) => hostMatches(host, url))
    .sort(([a], [b]) => Number(a.startsWith("*")) - Number(b.startsWith("*")))
    .flatMap(([, list]) => list)
    .find(({ when }) => when === undefined || requestMatches(when, method, url));
}

function requestMatches(when: string, method: string, url: URL): boolean {
  const wanted = parseRequestLine(when);
  const { pathname, searchParams } = new URL(wanted.path, "http://mock");
  return (
    wanted.method === method &&
    segmentsMatch(pathname.split("/"), url.pathname.split("/")) &&
    [...searchParams].every(([name, value]) => url.searchParams.getAll(name).includes(value))
  );
}

function segmentsMatch(pattern: string[], path: string[]): boolean {
  const isOpenEnded = pattern.at(-1)?.endsWith("*");
  if (isOpenEnded ? path.length < pattern.length : path.length !== pattern.length) return false;
  return pattern.every((wanted, index) => {
    const segment = path[index] ?? "";
    if (wanted.startsWith(":")) return segment !== "";
    return wanted.endsWith("*") ? segment.startsWith(wanted.slice(0, -1)) : segment === wanted;
  });
}

export function mockResponse({ reply }: Mock): Response {
  const status = reply.status ?? 200;
  const isJson = "json" in reply;
  const headers = new Headers({ "content-type": isJson ? "application/json" : "text/plain; charset=utf-8" });
  for (const [name, value] of Object.entries(reply.headers ?? {})) headers.set(name, value);
  // Pasted from a real reply, these would describe another body than the mock's.
  for (const name of ["content-length", "content-encoding", "transfer-encoding"]) headers.delete(name);
  const body = isJson ? JSON.stringify(reply.json) : (reply.body ?? "");
  return new Response([204, 205, 304].includes(status) ? null : body, { status, headers });
}
