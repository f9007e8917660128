import { expect, test } from "vitest";
import { hugeReport, times } from "../test-support/hostile.ts";
import {
  readerOf,
  sampleDiff,
  sampleFiles,
  sampleFinding,
  sampleReport,
  sampleTimeline,
} from "../test-support/samples.ts";
import { renderPage } from "./page.ts";

const renderWith = (files: Record<string, string>) =>
  renderPage(sampleReport(), readerOf({ ...sampleFiles(), ...files }));
const headTimeline = JSON.stringify(sampleTimeline("head"));

test.each([
  ["is not JSON", "{"],
  ["is not a timeline", '{"version":1,"steps":[{}]}'],
  ["names an outside image", headTimeline.replace("evidence/base.png", "//images.example/a.png")],
  ["is too large", headTimeline + " ".repeat(4_000_000)],
])("says so when a timeline %s, and still shows the other side's", async (_, content) => {
  const page = await renderWith({ "evidence/head.json": content });
  expect(page).toContain("timeline of head</a> is missing, broken or too large");
  expect(page).toContain("Base: passed in 200ms");
});

test("falls back on line numbers when no file can be read", async () => {
  const page = await renderPage(sampleReport(), () => Promise.reject(new Error("the store is down")));
  expect(page).toContain("The diff</a> could not be read");
  expect(page).toContain("Lines that did not run: 13-14");
});

test("survives a diff that makes the parser throw", async () => {
  const page = await renderWith({ "evidence/change.diff": "@@ -1 +1 @@\n\\ No newline at end of file\n" });
  expect(page).toContain("The diff</a> could not be read");
});

test("survives a step that is too deep to print", async () => {
  const deep = headTimeline.replace("null", "[".repeat(50_000) + "]".repeat(50_000));
  expect(await renderWith({ "evidence/head.json": deep })).toContain("nested too deeply");
});

test("keeps the failing step and its error out of a timeline that does not fit", async () => {
  const { steps } = sampleTimeline("head");
  const crowded = steps.map((step) => ({
    ...step,
    events: [...times(500, step.events.slice(0, 1)).flat(), ...step.events],
  }));
  const long = { version: 1, steps: [...times(10, crowded.slice(0, -1)).flat(), ...crowded] };
  const page = await renderWith({ "evidence/head.json": JSON.stringify(long) });
  expect(page).toContain("TypeError: note is null");
  expect(page).toContain("more did not fit on this page");
});

test("keeps the end of a long log, where the cause is", async () => {
  const findings = [sampleFinding({ log: `${"noise\n".repeat(5000)}out of memory` })];
  expect(await renderPage(sampleReport({ findings }), readerOf({}))).toContain("out of memory");
});

test("stays under 5 million characters when every list and text is huge", async () => {
  const diff = times(5000, sampleDiff).map((text, index) => text.replaceAll("orders", `orders-${index}`));
  const page = await renderPage(hugeReport('"'), readerOf({ ...sampleFiles(), "evidence/change.diff": diff.join("") }));
  expect(page.length).toBeLessThan(5_000_000);
  expect(page).toContain('id="finding-b68c7cd8d7"');
  expect(page).toContain("is too large to show in full");
});
