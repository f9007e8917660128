import { stripVTControlCharacters } from "node:util";
import { expect, test } from "vitest";
import type { Finding, Report } from "../../crds/report.ts";
import { controlCharacter, hostileTexts, plantedFiles, plantedReport } from "../test-support/hostile.ts";
import { passedWithFinding, sampleFix, samplePatch } from "../test-support/review-samples.ts";
import { sampleFinding, sampleReport } from "../test-support/samples.ts";
import { renderTerminal } from "./text.ts";

const render = (report: Report, colour = false, folder = "out") =>
  renderTerminal(report, { colour, pathOf: (path) => `${folder}/${path}` });
const renderFinding = (overrides: Partial<Finding>) => render(sampleReport({ findings: [sampleFinding(overrides)] }));

test("prints a finding that blocks in full, and the verdict last", () => {
  const output = render(sampleReport());
  for (const text of [
    "failed on head 5/5, base 0/5",
    '3. Click "Save address"',
    "shrunk from 13",
    "src/orders.ts:11",
    "PUT /api/orders/:id",
    "api.tax.example: []",
    "curl -X POST",
    "trialrun replay out/evidence/reproduction.yaml",
    "The start page's text changed",
    "1 of 3 changed lines ran",
    "head passed, base not run",
  ])
    expect(output).toContain(text);
  expect(output.split("\n").at(-2)).toBe("Failed: POST /api/orders answers 500.");
});

test("prints any other finding briefly", () => {
  const output = renderFinding({ blocking: false, attribution: "preexisting" });
  expect(output).toContain("Also fails on base");
  expect(output).toContain("api.tax.example has no mock.");
  expect(output).not.toMatch(/Save address|Expected|TypeError/);
});

test("prints a model's finding in full with its patch, and names it beside the verdict", () => {
  const patches = new Map([[sampleFix.patch, samplePatch]]);
  const output = renderTerminal(passedWithFinding(), { colour: false, pathOf: (path) => `out/${path}`, patches });
  expect(output).toMatch(/Tried, and it held.*GIFT_CARDS=1.*4\. Open \/gifts.*out\/evidence\/gifts\.png/s);
  expect(output).toMatch(/not blocking.*Trialrun's patch.*│ - {2}session.*git apply out\/evidence\/fix\.patch/s);
  expect(output).toMatch(/Read, not run.*\n.*src\/orders\.ts:14.*\n\nIn production/);
  expect(output.split("\n").at(-2)).toMatch(/^Passed, with 1 finding to check: /);
});

test("gives no count for a side that was not replayed", () => {
  const none = { failed: 0, total: 0 };
  expect(renderFinding({ replays: { head: { failed: 2, total: 2 }, base: none } })).toContain("failed on head 2/2 [");
  expect(renderFinding({ replays: { head: none, base: none } })).toContain("not replayed");
});

test("quotes a path that a shell would split", () => {
  expect(render(sampleReport(), false, "ada's runs")).toContain("replay 'ada'\\''s runs/evidence/reproduction.yaml'");
});

test("adds only colour when asked for it", () => {
  const coloured = render(sampleReport(), true);
  expect(coloured).toContain("\x1b[31m");
  expect(stripVTControlCharacters(coloured)).toBe(render(sampleReport()));
});

test.each(hostileTexts)("keeps $name in every field as text", ({ text, shows }) => {
  const plant = (value: string) => `${value} ${text}`;
  const report = plantedReport(plant);
  const findings = report.findings.flatMap((finding) => [finding, { ...finding, blocking: false, steps: [] }]);
  const patches = new Map(Object.entries(plantedFiles(plant)));
  const output = renderTerminal({ ...report, findings }, { colour: false, pathOf: String, patches });
  expect(output).toContain(shows);
  expect(output).not.toMatch(controlCharacter);
  expect(output).not.toMatch(/^\s*::|##\[/m);
});
