import { micromark } from "micromark";
import { gfm, gfmHtml } from "micromark-extension-gfm";
import { expect, test } from "vitest";
import { emptyReport } from "../crds/report.ts";
import { renderComment } from "./markdown.ts";
import { controlCharacter, hostileTexts, hugeReport, plantedReport, times } from "./test-support/hostile.ts";
import { sampleFinding, sampleReport } from "./test-support/samples.ts";

const evidenceUrl = (path: string) => `https://evidence.example/${path}`;

const toHtml = (markdown: string) =>
  micromark(markdown, { allowDangerousHtml: true, extensions: [gfm()], htmlExtensions: [gfmHtml()] });
const tags = (html: string) => html.match(/<[^>]*>/g);
const asHtmlText = (text: string) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
const unfoldedPart = (comment: string) => comment.replace(/<details>[\s\S]*?<\/details>/g, "");

test("shows the verdict and the proof, and folds the rest", () => {
  const comment = renderComment(sampleReport());
  expect(comment).toMatch(/^### ❌ Trialrun: Failed\n/);
  for (const text of [
    "500 Internal",
    "src/orders.ts:11",
    "head 5/5, base 0/5",
    "api.tax.example: []",
    "PUT /api/orders/:id",
    "shrunk from 13",
    "1 of 3 changed lines ran",
  ])
    expect(unfoldedPart(comment)).toContain(text);
  for (const text of [
    "trialrun replay evidence/reproduction.yaml",
    "curl -X POST",
    "over $80",
    "| passed | not run |",
  ]) {
    expect(comment).toContain(text);
    expect(unfoldedPart(comment)).not.toContain(text);
  }
});

test("its first five lines hold the verdict, the counts, and what was expected and seen", () => {
  const lines = renderComment(sampleReport()).split("\n").filter(Boolean);
  expect(lines.slice(0, 5).join("\n")).toMatch(/Failed\n.*\n.*head 5\/5, base 0\/5.*\n.*Expected.*\n.*Actual/);
});

test("links the page and shows head's screenshot only when readers can reach them", () => {
  const html = toHtml(renderComment(sampleReport(), { evidenceUrl, imageUrl: evidenceUrl }));
  expect(html).toContain('<a href="https://evidence.example/index.html">');
  expect(html).toContain('<img src="https://evidence.example/evidence/head.png"');
  expect(toHtml(renderComment(sampleReport()))).not.toMatch(/<a |<img /);
});

test("says only why when a run ended early", () => {
  expect(renderComment(emptyReport("CommitNotFound", "There is no such commit."))).toBe(
    "### ⚠️ Trialrun: Error\n\nThere is no such commit.\n\n<sub>CommitNotFound</sub>",
  );
});

test.each(hostileTexts)("keeps $name in every field as text", ({ text, shows }) => {
  const render = (planted: string) =>
    toHtml(
      renderComment(
        plantedReport((value) => `${value} ${planted}`),
        { evidenceUrl },
      ),
    );
  const html = render(text);
  expect(tags(html)).toEqual(tags(render(text.replace(/[^\n]/g, "x"))));
  expect(html.replaceAll("\u2060", "")).toContain(asHtmlText(shows));
  expect(html).not.toMatch(controlCharacter);
  // GitHub looks for mentions and issue numbers in the rendered text, outside code.
  expect(html.replace(/<code[\s\S]*?<\/code>|<[^>]*>/g, "")).not.toMatch(/[@#]\w/);
});

test.each(["&", "`", "@", "x"])("stays under 60000 characters when every text is full of %s", (filler) => {
  const comment = renderComment(hugeReport(filler), { evidenceUrl });
  expect(comment.length).toBeLessThan(60_000);
  expect(comment).toMatch(/\d+ more findings did not fit/);
  expect(comment.split("<details>")).toHaveLength(comment.split("</details>").length);
});

test("gives its room to findings that block", () => {
  const findings = [...times(200, sampleFinding({ blocking: false })), sampleFinding({ title: "The one that blocks" })];
  expect(renderComment(sampleReport({ findings })).split("\n")[4]).toMatch(/^#### The one that blocks/);
});
