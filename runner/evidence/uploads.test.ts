import { expect, test } from "vitest";
import { emptyReport } from "../../crds/report.ts";
import { RunError } from "../../crds/verdict.ts";
import { NotKept } from "../run-api-client.ts";
import { EvidenceUploads } from "./uploads.ts";

const report = emptyReport("NothingBroke", "Nothing broke.");

test("every file that was refused is named, under its reason, and one that got through later is not", async () => {
  const uploads = new EvidenceUploads(async (_, why) => {
    if (why.length > 0) throw new NotKept("InternalError", String(why));
  });
  for (const path of "abcdefg") await uploads.put(path, Buffer.from("Full."));
  await uploads.put("h", Buffer.from("Too many."));
  await uploads.put("a", Buffer.alloc(0));
  expect(uploads.accountedFor(report).notes.map(({ text }) => text)).toEqual([
    "Full. Not kept, 6 files of evidence: b, c, d, e, f.",
    "Also not kept: g.",
    "Too many. Not kept, 1 file of evidence: h.",
  ]);
});

test("an operator that does not answer still ends the attempt", async () => {
  const uploads = new EvidenceUploads(() => Promise.reject(new RunError("SandboxLost", "No answer.")));
  await expect(uploads.put("a", Buffer.alloc(0))).rejects.toThrow("No answer.");
});
