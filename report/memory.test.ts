import { expect, test } from "vitest";
import type { Report } from "../crds/report.ts";
import { renderPage } from "./html/page.ts";
import { renderJunit } from "./junit/xml.ts";
import { renderComment } from "./markdown/comment.ts";
import { inlineNote } from "./markdown/notes.ts";
import { renderTerminal } from "./terminal/text.ts";
import { memoryParts } from "./test-support/memory-samples.ts";
import { readerOf, sampleFiles, sampleReport } from "./test-support/samples.ts";

const formats: [string, (report: Report) => string | Promise<string>][] = [
  ["the terminal", (report) => renderTerminal(report, { colour: false, pathOf: String })],
  ["a comment", (report) => renderComment(report)],
  ["the page", (report) => renderPage(report, readerOf(sampleFiles()))],
  ["JUnit", renderJunit],
];
const url = "https://github.example/acme/shop/pull/12";
const asRead = (text: string) => text.replace(/<\/?(a|b|bdi)\b[^>]*>|\u2060|\[(?=#)|\]\(http[^)]*\)/g, "");

test.each(formats)("%s shows rules, dismissals and guards with their origins", async (_, render) => {
  const text = await render(sampleReport(memoryParts(url)));
  expect(text).toContain(url);
  for (const part of [
    ...["71c0de44aa", "9f2b61d0", "We never use", "a review comment on #7", "ada"],
    ...["Mended in #12, and back", "blocks all the same", "The cart is meant to empty", "It is the banner"],
    ...["1 back, 1 still mended, 1 stale, 14 not related to the change", "its route now answers 404"],
  ])
    expect(asRead(text)).toContain(part);
});

test.each(formats)("%s links only to the web, and nothing in an address ends the link", async (_, render) => {
  for (const address of ["javascript:planted()", "data:text/html,planted", "https://ada:planted@a.example/", "planted"])
    expect(await render(sampleReport(memoryParts(address)))).not.toContain("planted");
  const text = await render(sampleReport(memoryParts(`${url}#a) "b" <i>`)));
  expect(text).toContain(`${url}#a%29%20%22b%22%20%3Ci%3E`);
});

test("a dismissed finding is folded, and asks for no check", () => {
  const [, dismissed] = memoryParts().findings;
  const comment = renderComment(sampleReport({ verdict: "Passed", findings: dismissed ? [dismissed] : [] }));
  expect(comment).toMatch(/^### ✅ Trialrun: Passed\n/);
  expect(comment).toContain("<summary>Dismissed (not blocking)</summary>");
});

test("a note on its line cites its rule", () => {
  expect(memoryParts(url).notes.map(inlineNote).join()).toMatch(/ID `71c0de44aa`\n\nRule `9f2b61d0` \(\[.*\]\(https:/);
});
