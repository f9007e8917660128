import type { Readable } from "node:stream";
import { stripVTControlCharacters } from "node:util";
import { gunzipSync } from "node:zlib";
import { decodeText } from "../../crds/yaml-file.ts";
import { readUpTo } from "../../lib/bytes.ts";
import { counted } from "../../lib/text.ts";
import { harRecording } from "./formats/har.ts";
import { jaegerSpans } from "./formats/jaeger.ts";
import { requestInRecord } from "./formats/json-log.ts";
import { otlpSpans } from "./formats/otlp.ts";
import { recordsIn, unwrapped } from "./formats/records.ts";
import { recordingOfSpans, type TraceSpan } from "./formats/spans.ts";
import { columnsIn, requestInColumns, requestInText } from "./formats/text-log.ts";
import type { RawRequest, Recording } from "./recording.ts";

/** For one file or reply, after unpacking. */
export const maxSourceBytes = 32 * 1024 * 1024;
export const tooLarge = () => new Error(`it is larger than the limit of ${maxSourceBytes / 2 ** 20} MiB`);

/** So many records in a row that are not understood end the reading, which makes a wrong file fail quickly. */
const maxStrangeInRow = 50_000;

/** Tried on the start of a file that nothing could read. */
const explanations: [RegExp, string][] = [
  [/^\s*$/, "it is empty"],
  [/^version https:\/\/git-lfs/, "it is a Git LFS pointer, not the file itself"],
  [/^\s*(\{|\[\s*\{)/, "its JSON is malformed or cut off"],
  [/^\s*<(!doctype|html)/i, "it is a web page"],
];
const otherArchives = /^(504b0304|28b52ffd|425a68|fd377a58)|^.{514}7573746172/;

/** Reads one export, whose content tells its format. What it throws quotes none of that content. */
export function readRecording(bytes: Buffer): Recording {
  const text = decodeText(unpacked(bytes));
  const spans: TraceSpan[][] = [];
  const parts: Recording[] = [];
  const logged: RawRequest[] = [];
  let columns: string[] | undefined;
  let [strange, strangeInRow, documents] = [0, 0, 0];
  for (const record of recordsIn(text)) {
    if (typeof record === "string" && record.startsWith("#")) {
      columns = columnsIn(record) ?? columns;
      continue;
    }
    documents += Number(typeof record === "object");
    const request = requestIn(record, columns);
    const traced = request ? undefined : (otlpSpans(record) ?? jaegerSpans(record));
    const har = request || traced || typeof record === "string" ? undefined : harRecording(record);
    if (request) logged.push(request);
    else if (traced) spans.push(traced);
    else if (har) parts.push(har);
    else strange += 1;
    strangeInRow = request || traced || har ? 0 : strangeInRow + 1;
    if (strangeInRow === maxStrangeInRow) break;
  }
  if (logged.length + spans.length + parts.length === 0) throw new Error(whyUnreadable(text, documents > 0));

  const traced = recordingOfSpans(spans.flat());
  const requests = [logged, traced.requests, ...parts.map((part) => part.requests)].flat();
  if (requests.length + traced.exceptions.length === 0)
    throw new Error("it holds no HTTP request that a server took, and no exception");
  const leftOut = parts.flatMap((part) => part.leftOut);
  if (strange > 0) leftOut.push(`${counted(strange, "record")} not understood`);
  if (strangeInRow === maxStrangeInRow) leftOut.push("after which the rest was not read");
  return { requests, exceptions: traced.exceptions, leftOut };
}

function requestIn(record: unknown, columns?: string[]): RawRequest | undefined {
  if (typeof record === "string") return (columns && requestInColumns(record, columns)) ?? requestInText(record);
  const inner = unwrapped(record);
  return requestInRecord(record) ?? (typeof inner === "string" ? requestInText(inner) : requestInRecord(inner));
}

function unpacked(bytes: Buffer): Buffer {
  if (bytes.length > maxSourceBytes) throw tooLarge();
  const plain = bytes[0] === 0x1f && bytes[1] === 0x8b ? gunzipped(bytes) : bytes;
  if (otherArchives.test(plain.toString("hex", 0, 300))) throw new Error("it is an archive, and only gzip is unpacked");
  return plain;
}

function gunzipped(bytes: Buffer): Buffer {
  try {
    return gunzipSync(bytes, { maxOutputLength: maxSourceBytes });
  } catch (error) {
    if (error instanceof RangeError) throw new Error(`unpacked, ${tooLarge().message}`);
    throw new Error("its gzip data is damaged or cut off");
  }
}

function whyUnreadable(text: string, isJson: boolean): string {
  const start = text.slice(0, 1000);
  if (/[^\P{Cc}\s]/u.test(stripVTControlCharacters(start))) return "it is binary, and OTLP is read only as JSON";
  const explanation = isJson ? undefined : explanations.find(([pattern]) => pattern.test(start))?.[1];
  return explanation ?? "it is not OTLP JSON, a Jaeger export, a HAR file or an access log in a known format";
}

/** Gives up as soon as the limit is passed, since a pipe or a reply does not tell its size. */
export async function readBounded(stream: Readable): Promise<Buffer> {
  const bytes = await readUpTo(stream, maxSourceBytes);
  if (!bytes) throw tooLarge();
  return bytes;
}
