import { micromark } from "micromark";
import { gfm, gfmHtml } from "micromark-extension-gfm";
import { expect, test } from "vitest";
import { emptyReport, type Report } from "../../crds/report.ts";
import { maxPatchBytes } from "../patches.ts";
import { controlCharacter, hostileTexts, hugeReport, plantedReport, times } from "../test-support/hostile.ts";
import { passedWithFinding, sampleAgents, sampleFix } from "../test-support/review-samples.ts";
import { sampleFinding, sampleReport } from "../test-support/samples.ts";
import { renderComment } from "./comment.ts";
import { inlineNote } from "./notes.ts";
import { inlineFinding, inlineSuggestion } from "./notices.ts";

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

test("unfolds what a reviewer must judge, says what each part rests on, and folds the model's account", () => {
  const comment = renderComment(passedWithFinding({ agents: sampleAgents() }), { imageUrl: evidenceUrl });
  expect(comment).toMatch(/^### ✅ Trialrun: Passed, with 1 finding to check\n/);
  for (const text of [
    "start: node server.js",
    "#### Not blocking: The page no longer",
    "**With:** `SAVED_ADDRESSES=on`",
    "a run of Trialrun's patch",
    "@@ src/cart.ts:21 becomes @@",
    "tokens ran out",
    "nothing has confirmed):\n\n- `src/orders.ts:14`",
    "not this change):\n\n- `src/routes.ts:44`",
    "(https://evidence.example/evidence/gifts.png)",
  ])
    expect(unfoldedPart(comment)).toContain(text);
  for (const text of ["Tried, and it held", "not offered", "184,220 tokens", "12,480 requests in", "access.log"]) {
    expect(comment).toContain(text);
    expect(unfoldedPart(comment)).not.toContain(text);
  }
});

test("says only why when a run ended early", () => {
  expect(renderComment(emptyReport("CommitNotFound", "There is no such commit."))).toBe(
    "### ⚠️ Trialrun: Error\n\nThere is no such commit.\n\n<sub>CommitNotFound</sub>",
  );
});

/** A suggestion's own text is left plain: the publisher checks it. */
function lineComments({ findings, notes, agents }: Report): string[] {
  const edit = { file: "src/cart.ts", line: 21, endLine: 21, text: "mended\n" };
  return [
    ...findings
      .slice(0, 2)
      .flatMap((finding) => [
        inlineFinding(finding, { evidenceUrl, investigation: agents?.investigations[0] }),
        inlineSuggestion(finding, finding.fix ?? sampleFix, edit, "86f94a3"),
      ]),
    ...notes.slice(0, 3).map(inlineNote),
  ];
}

test.each(hostileTexts)("keeps $name in every field as text", ({ text, shows }) => {
  const render = (planted: string) => {
    const report = plantedReport((value) => `${value} ${planted}`);
    const patches = new Map([[sampleFix.patch, `+${planted}`]]);
    const comment = renderComment(report, { evidenceUrl, imageUrl: evidenceUrl, patches });
    return [comment, ...lineComments(report)].map(toHtml).join("");
  };
  const html = render(text);
  expect(tags(html)).toEqual(tags(render(text.replace(/[^\n]/g, "x"))));
  expect(html.replaceAll("\u2060", "")).toContain(asHtmlText(shows));
  expect(html).not.toMatch(controlCharacter);
  // GitHub looks for mentions and issue numbers in the rendered text, outside code.
  expect(html.replace(/<code[\s\S]*?<\/code>|<[^>]*>/g, "")).not.toMatch(/[@#]\w/);
});

test.each(["&", "`", "@", "x"])("stays under 60000 characters when every text is full of %s", (filler) => {
  const report = hugeReport(filler);
  const patches = new Map([[sampleFix.patch, filler.repeat(maxPatchBytes)]]);
  const comment = renderComment(report, { evidenceUrl, imageUrl: evidenceUrl, patches });
  for (const text of [comment, ...lineComments(report)]) expect(text.length).toBeLessThan(60_000);
  expect(comment).toContain("**Expected:**");
  expect(comment).toMatch(/\d+ more findings did not fit/);
  expect(comment.split("<details>")).toHaveLength(comment.split("</details>").length);
});

test("gives its room to findings that block", () => {
  const findings = [...times(200, sampleFinding({ blocking: false })), sampleFinding({ title: "The one that blocks" })];
  expect(renderComment(sampleReport({ findings })).split("\n")[4]).toMatch(/^#### The one that blocks/);
});
