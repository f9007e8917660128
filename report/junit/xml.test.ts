import { type Browser, chromium, type Page } from "playwright-core";
import { afterAll, beforeAll, expect, test } from "vitest";
import { emptyReport, type Report } from "../../crds/report.ts";
import { passes, type Reason, reasons } from "../../crds/verdict.ts";
import { launchOptions } from "../../runner/browser/launch.ts";
import { controlCharacter, hostileTexts, plantedReport } from "../test-support/hostile.ts";
import { passedWithFinding } from "../test-support/review-samples.ts";
import { sampleFinding, sampleReport } from "../test-support/samples.ts";
import { renderJunit } from "./xml.ts";

let browser: Browser;
let page: Page;
beforeAll(async () => {
  browser = await chromium.launch(launchOptions());
  page = await browser.newPage();
});
afterAll(() => browser?.close());

const parse = (report: Report) =>
  page.evaluate((xml) => {
    const root = new DOMParser().parseFromString(xml, "application/xml");
    const suite = root.querySelector("testsuite");
    return {
      elements: [...root.querySelectorAll("*")].map((element) => element.localName),
      red: Number(suite?.getAttribute("failures")) + Number(suite?.getAttribute("errors")),
      cases: [...root.querySelectorAll("testcase")].map((each) => ({
        name: each.getAttribute("name"),
        result: each.querySelector("failure, error, skipped")?.localName ?? "passed",
        text: each.textContent,
      })),
    };
  }, renderJunit(report));

test("has a case for the verdict, each workflow and each finding outside one", async () => {
  const findings = [
    sampleFinding(),
    sampleFinding({ title: "web does not start", workflow: undefined }),
    sampleFinding({ title: "an old bug", workflow: "unlisted", blocking: false, attribution: "preexisting" }),
  ];
  expect((await parse(sampleReport({ findings }))).cases).toMatchObject([
    { name: "verdict", result: "failure" },
    { name: "a customer orders", result: "failure", text: expect.stringContaining("trialrun replay evidence/") },
    { name: "a visitor browses", result: "passed" },
    { name: "web does not start", result: "failure" },
    { name: "an old bug", result: "skipped" },
  ]);
});

test("skips the case of a finding that does not block, and has the model's part under the verdict", async () => {
  const { red, cases } = await parse(passedWithFinding());
  expect(red).toBe(0);
  expect(cases[0]?.text).toMatch(/incomplete.*1 found, 1 held, 1 open.*31 calls.*Read, not run.*In production/s);
  expect(cases.at(-1)).toMatchObject({
    result: "skipped",
    text: expect.stringMatching(/not blocking.*SAVED_ADDRESSES=on.*Trialrun's patch.*git apply evidence\/fix\.patch/s),
  });
});

test("is red exactly when the verdict does not pass, whatever else the report holds", async () => {
  const reasonByVerdict = new Map(Object.entries(reasons).map(([reason, verdict]) => [verdict, reason as Reason]));
  for (const [verdict, reason] of reasonByVerdict) {
    for (const report of [emptyReport(reason, "Why."), sampleReport({ verdict, reason })]) {
      const { red, cases } = await parse(report);
      expect(cases.filter(({ result }) => result === "failure" || result === "error")).toHaveLength(red);
      expect(red === 0, verdict).toBe(passes(verdict));
    }
  }
});

test.each(hostileTexts)("keeps $name in every field as text", async ({ text, shows }) => {
  const report = plantedReport((value) => `${value} ${text}`);
  const { elements, cases } = await parse(report);
  expect(elements).toEqual((await parse(plantedReport(String))).elements);
  expect(cases[1]).toMatchObject({ name: expect.stringContaining(shows), text: expect.stringContaining(shows) });
  expect(renderJunit(report)).not.toMatch(controlCharacter);
  expect(renderJunit(report)).not.toMatch(/\p{Cs}|\[\[ATTACHMENT/u);
});
