import { parseArgs } from "node:util";
import { durationPattern, parseDuration } from "../../lib/duration.ts";
import { counted, printable } from "../../lib/text.ts";
import type { Blobs } from "../store/blobs.ts";
import { entriesSince } from "./segments.ts";
import { verify } from "./verify.ts";

const usage = "Usage: read [--since DURATION|DATE], or verify [--hash HASH] [--from SEGMENT]";

type Print = (line: string) => unknown;

/** Resolves to the exit code, which is 1 for a broken chain. Bad usage throws. */
export async function auditCommand([verb, ...args]: string[], blobs: Blobs, print: Print): Promise<number> {
  if (verb === "read") return readCommand(args, blobs, print);
  if (verb === "verify") return verifyCommand(args, blobs, print);
  throw new Error(usage);
}

async function readCommand(args: string[], blobs: Blobs, print: Print): Promise<number> {
  const { since = "24h" } = parseArgs({ args, options: { since: { type: "string" } } }).values;
  const date = /^\d{4}-\d\d-\d\d/.test(since) ? Date.parse(since) : Number.NaN;
  const start = durationPattern.test(since) ? Date.now() - parseDuration(since) : date;
  if (Number.isNaN(start)) throw new Error("--since takes a duration such as 24h, or a date such as 2026-01-31.");
  for await (const entry of entriesSince(blobs, new Date(start))) await print(printable(JSON.stringify(entry)));
  return 0;
}

async function verifyCommand(args: string[], blobs: Blobs, print: Print): Promise<number> {
  const options = { hash: { type: "string" }, from: { type: "string" } } as const;
  const { hash, from = "1" } = parseArgs({ args, options }).values;
  if (!/^[1-9]\d*$/.test(from)) throw new Error("--from takes a segment's number.");
  const { entries, last, problems } = await verify(blobs, { hash, from: Number(from) });
  for (const problem of problems) await print(printable(problem));
  const state = problems.length > 0 ? `has ${counted(problems.length, "problem")}` : "is whole";
  const end = last ? `It ends with segment ${last.number}, whose hash is ${last.hash}.` : "It is empty.";
  await print(`The chain ${state}. ${end} Entries: ${entries}.`);
  return problems.length > 0 ? 1 : 0;
}
