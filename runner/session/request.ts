import { getMimeType } from "hono/utils/mime";
import type { FilePart, RequestStep } from "../../crds/step.ts";
import { sha256 } from "../../lib/hash.ts";

/** A redirect is followed unless the step is about the redirect itself. */
export const followsRedirects = ({ expect, save = {} }: RequestStep): boolean =>
  Math.floor((expect?.status ?? 0) / 100) !== 3 &&
  !Object.values(save).some((source) => source.toLowerCase() === "headers.location");

/** The body that a step sends, and the content type that goes with it. */
export function payloadOf(step: RequestStep): { type?: string; body?: Buffer } {
  if ("json" in step) return { type: "application/json", body: Buffer.from(JSON.stringify(step.json) ?? "") };
  if (step.multipart) return encodeMultipart(step.multipart);
  if (!step.form) return { body: step.body === undefined ? undefined : Buffer.from(step.body) };
  return { type: "application/x-www-form-urlencoded", body: Buffer.from(new URLSearchParams(step.form).toString()) };
}

/** As a browser writes it. Node's `FormData` has a new boundary each time, and drops the name of an empty file input. */
function encodeMultipart(fields: NonNullable<RequestStep["multipart"]>): { type: string; body: Buffer } {
  const boundary = sha256(JSON.stringify(fields)).slice(0, 24);
  const parts = Object.entries(fields).flatMap(([name, values]) =>
    [values].flat().flatMap((value) => {
      const opening = `--${boundary}\r\nContent-Disposition: form-data; name=${quoted(name)}`;
      if (typeof value === "string") return [`${opening}\r\n\r\n${value}\r\n`];
      return [`${opening}${describeFile(value)}\r\n\r\n`, Buffer.from(value.content, value.encoding), "\r\n"];
    }),
  );
  const body = Buffer.concat([...parts, `--${boundary}--\r\n`].map((part) => Buffer.from(part)));
  return { type: `multipart/form-data; boundary=${boundary}`, body };
}

function describeFile({ file }: FilePart): string {
  const type = /^[\w.+/-]+/.exec(getMimeType(file.toLowerCase()) ?? "")?.[0] ?? "application/octet-stream";
  return `; filename=${quoted(file)}\r\nContent-Type: ${type}`;
}

const quoted = (name: string) => `"${name.replace(/["\r\n]/g, encodeURIComponent)}"`;
