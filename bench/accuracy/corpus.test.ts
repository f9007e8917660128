import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { type Change, faultKinds, harmlessKinds, loadCorpus } from "./corpus.ts";
import { applyChange, copyApp } from "./edits.ts";

const corpus = await loadCorpus();

async function applyToCopy(change: Change): Promise<void> {
  const dir = await mkdtemp(join(tmpdir(), "trialrun-corpus-"));
  onTestFinished(() => rm(dir, { recursive: true }));
  await copyApp(change.app, dir);
  await applyChange(change, dir);
}

test("every change applies to its app", async () => {
  const attempts = await Promise.allSettled(corpus.map(applyToCopy));
  expect(attempts.flatMap((attempt) => (attempt.status === "rejected" ? [attempt.reason.message] : []))).toEqual([]);
});

test("an edit whose text is missing or ambiguous is refused", async () => {
  const finding = (find: string) =>
    applyToCopy({ ...(corpus[0] as Change), edits: [{ file: "README.md", find, replace: "" }] });
  await expect(finding("no such text")).rejects.toThrow("occurs 0 times");
  await expect(finding("e")).rejects.toThrow("times, not once");
});

test("the corpus has every kind of change, and no name twice", () => {
  expect(new Set(corpus.map(({ kind }) => kind))).toEqual(new Set([...faultKinds, ...harmlessKinds]));
  expect(new Set(corpus.map(({ name }) => name)).size).toBe(corpus.length);
});
