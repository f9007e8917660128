import { once } from "node:events";
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { type Browser, chromium, type Page } from "playwright-core";
import { PNG } from "pngjs";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { emptyReport, type Report } from "../../crds/report.ts";
import { reasons } from "../../crds/verdict.ts";
import { launchOptions } from "../../runner/browser/launch.ts";
import { controlCharacter, hostileTexts, plantedFiles, plantedReport } from "../test-support/hostile.ts";
import { passedWithFinding, sampleFix, samplePatch } from "../test-support/review-samples.ts";
import { readerOf, sampleFiles, sampleReport } from "../test-support/samples.ts";
import { pagePolicy, renderPage } from "./page.ts";

const image = PNG.sync.write(new PNG({ width: 16, height: 10 }));
let served = "";
const server = createServer((request, response) => {
  if (request.url?.endsWith(".png")) return response.end(image);
  response.setHeader("content-security-policy", `sandbox; ${pagePolicy}`);
  return response.setHeader("content-type", "text/html").end(served);
});

let browser: Browser;
let page: Page;
/** The policy would hide a failure to escape, so hostile text is tried without it. */
let unguarded: Page;

beforeAll(async () => {
  await once(server.listen(0, "127.0.0.1"), "listening");
  browser = await chromium.launch(launchOptions());
  page = await browser.newPage({ viewport: { width: 390, height: 800 } });
  unguarded = await browser.newPage({ bypassCSP: true });
});
afterAll(async () => {
  await browser?.close();
  server.close();
});

async function show(report: Report, files = sampleFiles(), tab = page) {
  served = await renderPage(report, readerOf(files));
  await tab.goto(`http://127.0.0.1:${(server.address() as AddressInfo).port}/index.html`);
}

const texts = (selector: string) => page.locator(selector).allTextContents();
const unfold = (tab: Page) =>
  tab.evaluate(() => {
    for (const details of document.querySelectorAll("details")) details.open = true;
  });
const sidewaysScroll = () => page.evaluate(() => document.documentElement.scrollWidth - window.innerWidth);
const loadFirstImage = () =>
  page.evaluate(() => Object.assign(document.images[0] as HTMLImageElement, { loading: "eager" }).decode());
const isStyled = () => page.evaluate(() => getComputedStyle(document.body).margin === "0px");

test("puts the verdict first, then the proof, then the account of the run", async () => {
  await show(sampleReport());
  expect(await texts("h1, h2")).toEqual([
    expect.stringContaining("Failed"),
    "Findings",
    "Differences",
    "Workflows",
    "Which code ran",
    "Not reached",
    "What ran",
    "Notes",
  ]);
  const [finding] = await texts(".finding");
  for (const text of [
    "5 of 5 failed",
    "0 of 5 failed",
    "src/orders.ts:11",
    "trialrun replay evidence/reproduction.yaml",
    "curl -X POST",
  ])
    expect(finding).toContain(text);
  expect(await texts(".finding .culprit")).toEqual([expect.stringContaining("body.note.trim()")]);
  expect(await page.locator('#workflows img[src="evidence/browsing.png"]').isVisible()).toBe(true);
  expect(await texts("#differences :is(del, ins)")).toEqual(["50", "80"]);
});

test("shows a model's finding with its patch, and the picture of what held", async () => {
  await show(passedWithFinding(), { ...sampleFiles(), [sampleFix.patch]: samplePatch });
  expect(await page.innerText("body > header")).toMatch(/Passed\s+with 1 finding to check/);
  expect(await page.innerText(".finding .fix")).toContain("a run of Trialrun's patch");
  expect(await texts(".patch .removed")).toEqual(["-  session.checkout = { address };\n"]);
  expect(await texts("h2")).toEqual(
    expect.arrayContaining(["Read, not run", "In production", "What leads to the change"]),
  );
  expect(await page.locator('#suspicions img[src="evidence/gifts.png"]').isVisible()).toBe(true);
  const target = await page.locator("#suspicions h3 a").getAttribute("href");
  expect(await page.innerText(target ?? "")).toContain("Your cart is empty");
});

test("opens the failing step of a timeline, and folds the others", async () => {
  await show(sampleReport());
  expect(await texts(".timeline details:not([open]) > summary")).toHaveLength(3);
  expect(await texts(".timeline [open] > summary")).toEqual([
    expect.stringMatching(/orders.*base passed.*head failed/),
  ]);
  expect(await texts(".timeline [open] .error code")).toEqual(["TypeError: note is null"]);
});

test("says in words which changed lines ran", async () => {
  await show(sampleReport());
  const lines = (words: string) => texts(`#change tr:has(.spoken:text-is("${words}")) td:first-child`);
  expect(await lines("ran")).toEqual(["11"]);
  expect(await lines("did not run")).toEqual(["13", "14"]);
});

test("has its styles and images under its own policy, sandboxed or opened as a file", async () => {
  await show(sampleReport());
  expect(await page.locator("meta[http-equiv]").getAttribute("content")).toBe(pagePolicy);
  expect(await isStyled()).toBe(true);
  await loadFirstImage();

  const folder = await mkdtemp(join(tmpdir(), "trialrun-page-"));
  onTestFinished(() => rm(folder, { recursive: true }));
  await mkdir(join(folder, "evidence"));
  await writeFile(join(folder, "evidence/base.png"), image);
  await writeFile(join(folder, "index.html"), served);
  await page.goto(pathToFileURL(join(folder, "index.html")).href);
  expect(await isStyled()).toBe(true);
  await loadFirstImage();
});

test.each(["NothingChanged", "NothingExercised", "InvalidConfig"] as const)(
  "has no empty section after %s",
  async (reason) => {
    await show(emptyReport(reason, "First line\nSecond line"));
    expect(await page.innerText("header")).toMatch(new RegExp(`${reasons[reason]}\\s+First line\\s+Second line`));
    expect(await texts("h2, nav")).toEqual([]);
  },
);

test("does not scroll sideways on a phone, even with long words everywhere", async () => {
  const lengthen = (text: string) => text + "W".repeat(150);
  for (const rewrite of [String, lengthen]) {
    await show(plantedReport(rewrite), plantedFiles(rewrite));
    await unfold(page);
    expect(await sidewaysScroll()).toBe(0);
  }
});

async function showPlanted(planted: string) {
  const markers = new Map<string, string>();
  // Equal strings stay equal, as a workflow's name and a finding's reference to it must.
  const rewrite = (text: string) => {
    if (!markers.has(text)) markers.set(text, `field${markers.size}z`);
    return `${text} ${planted}\n${markers.get(text)}`;
  };
  const requests: string[] = [];
  unguarded.removeAllListeners("request").on("request", (request) => requests.push(new URL(request.url()).pathname));
  await show(plantedReport(rewrite), plantedFiles(rewrite), unguarded);
  await unfold(unguarded);
  // A patch has a span for each of its lines.
  const elements = await unguarded.evaluate(() =>
    [...document.querySelectorAll(":not(.patch > span)")].map(
      (element) => `${element.localName} ${element.getAttributeNames()}`,
    ),
  );
  return { elements, requests, markers: [...markers.values()], visible: await unguarded.innerText("body") };
}

let harmless: { elements: string[] } | undefined;

test.each(hostileTexts)("keeps $name in every field as visible text", async ({ text, shows }) => {
  harmless ??= await showPlanted("harmless");
  const { elements, requests, markers, visible } = await showPlanted(text);
  expect(elements).toEqual(harmless.elements);
  expect(requests.filter((path) => !/^\/(index\.html|evidence\/\w+\.png)$/.test(path))).toEqual([]);
  expect(markers.filter((marker) => !visible.includes(marker))).toEqual([]);
  expect(visible.split(shows).length).toBeGreaterThan(markers.length);
  expect(served).not.toMatch(controlCharacter);
});
