import { getMimeType } from "hono/utils/mime";
import type { Config } from "../../../crds/config.ts";
import type { Issue } from "../../../crds/lenient-read.ts";
import type { DeclaredMock, DeclaredReply, MockReply, Mocks } from "../../../crds/mock.ts";
import { formatBytes } from "../../../lib/bytes.ts";
import { messageOf, shorten } from "../../../lib/text.ts";
import type { Source } from "../source.ts";
import { MockFiles } from "./files.ts";
import { harMocks } from "./har.ts";
import { bodyOf, type Imported } from "./imported.ts";
import { openApiMocks } from "./openapi.ts";
import { wireMockMocks } from "./wiremock.ts";

/** They are sent to the gateway at each reset. */
export const maxMocksBytes = 8 * 1024 * 1024;
const maxListed = 5;

export interface LoadedMocks {
  mocks: Mocks;
  issues: Issue[];
  notes: string[];
}

/** Turns what a config declares into rules that need no file. */
export async function loadMocks(declared: Config["mocks"] = {}, sources: Source[]): Promise<LoadedMocks> {
  const files = new MockFiles(sources);
  const [hosts, issues, notes]: [[string, Mocks[string]][], Issue[], string[]] = [[], [], []];
  for (const [host, entries] of Object.entries(declared)) {
    const ofHost: Mocks[string] = [];
    for (const [index, entry] of entries.entries()) {
      try {
        const { rules, leftOut } = await rulesOf(entry, host, files);
        for (const rule of rules) ofHost.push(rule);
        if (leftOut.length > 0) notes.push(describeLeftOut(host, leftOut));
      } catch (error) {
        issues.push({ path: ["mocks", host, index], message: `cannot be used: ${messageOf(error)}` });
      }
    }
    hosts.push([host, ofHost]);
  }
  if (Buffer.byteLength(JSON.stringify(hosts)) > maxMocksBytes)
    issues.push({
      path: ["mocks"],
      message: `are larger than the limit of ${formatBytes(maxMocksBytes)}, with the files that they name`,
    });
  return { mocks: Object.fromEntries(hosts), issues, notes };
}

async function rulesOf(entry: DeclaredMock, host: string, files: MockFiles): Promise<Imported> {
  const { openapi, har, wiremock, reply, replies, ...rest } = entry;
  if (openapi) return openApiMocks(await files.data(openapi), host);
  if (har) return harMocks(await files.data(har), host);
  if (wiremock) return wireMockMocks(files, wiremock);
  const answer = {
    ...(reply && { reply: await withFile(reply, files) }),
    ...(replies && { replies: await Promise.all(replies.map((one) => withFile(one, files))) }),
  };
  return { rules: [{ ...rest, ...answer }], leftOut: [] };
}

async function withFile({ file, template, ...reply }: DeclaredReply, files: MockFiles): Promise<MockReply> {
  if (file === undefined) return reply;
  const declared = new Headers(reply.headers).get("content-type");
  const type = declared ?? getMimeType(file) ?? "application/octet-stream";
  const body = bodyOf(await files.bytes(file), type, template ? (text) => text : undefined);
  return { ...reply, headers: { ...(!declared && { "content-type": type }), ...reply.headers }, ...body };
}

function describeLeftOut(host: string, leftOut: string[]): string {
  const listed = leftOut.slice(0, maxListed).map((item) => shorten(item, 200));
  const more = leftOut.length > maxListed ? `; and ${leftOut.length - maxListed} more` : "";
  return `Left out of the mocks for ${host}: ${listed.join("; ")}${more}.`;
}
