import { join } from "node:path";
import { Readable } from "node:stream";
import { createServer, type TLSSocket } from "node:tls";
import { chromium, type Page } from "playwright-core";
import { PNG } from "pngjs";
import { expect, onTestFinished, test } from "vitest";
import { WebSocketServer } from "ws";
import { dial, splice } from "../../lib/sockets.ts";
import { publicUrl, serveOnLoopback, someSite } from "../../operator/sign-on/test-support/site.ts";
import { baseSha, failedReport, headSha, someFinding } from "../../operator/test-support.ts";
import { hostileTexts } from "../../report/test-support/hostile.ts";
import { launchOptions } from "../../runner/browser/launch.ts";
import { createAuthority } from "../../runner/gateway/authority.ts";

const patiently = { timeout: 60_000 };
const pins = { headSha, headRef: "keep-the-cart", mergeBaseSha: baseSha, baseRef: "main" };
const startTime = "2026-03-02T09:30:00Z";
const finding = { ...someFinding(), steps: ["Visit /", 'Click "Add to cart"', 'Click "Save address"'] };
const failed = {
  ...pins,
  startTime,
  completionTime: "2026-03-02T09:34:12Z",
  phase: "Finished",
  verdict: "Failed",
  score: 1,
  message: "1 blocking finding",
  findings: [finding],
} as const;

/** Chromium, with the operator behind TLS as an Ingress would have it. No other name resolves. */
async function setUp(signOn?: false) {
  const site = await someSite(signOn);
  const authority = await createAuthority();
  const ingress = createServer(
    { SNICallback: (host, done) => void authority.contextFor(host).then((context) => done(null, context)) },
    async (socket: TLSSocket) =>
      splice(socket, await dial({ host: "127.0.0.1", port: site.portOf(String(socket.servername)) })),
  );
  const rules = `MAP *.acme.example 127.0.0.1:${await serveOnLoopback(ingress)}, `;
  const options = launchOptions();
  const args = options.args?.map((arg) => arg.replace("--host-resolver-rules=", `$&${rules}`));
  const browser = await chromium.launch({ ...options, args });
  onTestFinished(() => browser.close());
  const violations: string[] = [];

  async function open(url: string, name?: string, settings = {}): Promise<Page> {
    const page = await (await browser.newContext({ ignoreHTTPSErrors: true, ...settings })).newPage();
    page.on("console", (line) => /Content Security Policy/.test(line.text()) && violations.push(line.text()));
    await page.goto(url);
    if (!name) return page;
    await page.getByLabel("Name").fill(name);
    await page.getByRole("button", { name: "Go on" }).click();
    await page.waitForURL(url);
    return page;
  }
  return { site, open, violations };
}

const headingOf = (page: Page) => page.getByRole("heading", { level: 1 }).innerText();

/** With TRIALRUN_TEST_SCREENSHOTS, a folder, it also leaves pictures of the page there. */
async function expectToFit(page: Page, name: string): Promise<void> {
  const folder = process.env.TRIALRUN_TEST_SCREENSHOTS;
  for (const [width, colorScheme] of [
    [360, "dark"],
    [1200, "light"],
  ] as const) {
    await page.setViewportSize({ width, height: 700 });
    await page.emulateMedia({ colorScheme });
    if (folder) await page.screenshot({ path: join(folder, `${name}-${colorScheme}.png`), fullPage: true });
    expect(await page.evaluate(() => document.documentElement.scrollWidth), name).toBe(width);
  }
}

test("a link in a comment leads through sign-on to sandboxed evidence, until the person signs out", async () => {
  const { site, open, violations } = await setUp();
  const [run, secret] = [await site.addRun(), await site.addRun({ repository: "https://git.example/vault/ledger" })];
  const evidence = [{ kind: "screenshot", side: "head", path: "head.png" }] as const;
  await run.files.report.write(failedReport([someFinding({ evidence })]));
  const add = (path: string, content: Buffer) => run.files.evidence.add(path, Readable.from([content]), 10_000);
  await add("head.png", PNG.sync.write(new PNG({ width: 16, height: 10 })));
  await add("page.html", Buffer.from("<script>document.title = 'ran'</script>"));

  const page = await open(run.evidence(), "shopper");
  expect(await headingOf(page)).toContain("Failed");
  const picture = page.getByRole("img").first();
  await picture.scrollIntoViewIfNeeded();
  await expect.poll(() => picture.evaluate((image) => image.naturalWidth), patiently).toBe(16);
  expect(violations).toEqual([]);
  expect(await page.context().cookies(publicUrl)).toContainEqual(
    expect.objectContaining({ name: "__Host-trialrun-session", httpOnly: true, secure: true, sameSite: "Lax" }),
  );
  const fetchList = () =>
    page.evaluate(() =>
      fetch("/runs").then(
        () => "read",
        () => "refused",
      ),
    );
  expect(await fetchList()).toBe("refused");
  await page.goto(run.evidence("page.html"));
  expect([await page.title(), await page.evaluate(() => origin), await fetchList()]).toEqual(["", "null", "refused"]);

  expect((await page.goto(secret.evidence()))?.status()).toBe(403);
  await expectToFit(page, "refused");
  await page.getByRole("button", { name: "Sign out" }).click();
  await page.getByRole("heading", { name: "You are signed out" }).waitFor();
  await expectToFit(page, "signed-out");
  expect((await page.context().cookies()).map(({ name }) => name)).not.toContain("__Host-trialrun-session");
});

test("a person finds a run in the list, and follows it from the queue to its report and preview", async () => {
  const { site, open, violations } = await setUp();
  const blog = { repository: "https://git.example/acme/blog" };
  await site.addRun(blog, { ...failed, verdict: "Passed" });
  await site.addRun({}, failed);
  await site.addRun(blog, { ...failed, verdict: "Error", reason: "SandboxLost" });
  await site.addRun(blog, { ...pins, startTime, phase: "Running" });
  const run = await site.addRun({}, { phase: "Pending", queuePosition: 3, startTime: "2026-03-02T10:00:00Z" });
  await run.keep((_, response) => response.end("the app"));

  const page = await open(`${publicUrl}/runs`, "auditor");
  await expectToFit(page, "list");
  await page.getByLabel("Repository").selectOption("git.example/acme/store");
  await page.getByLabel("Verdict").selectOption("Unfinished");
  await page.getByRole("button", { name: "Filter" }).click();
  await page.getByText("1 to 1 of 1").waitFor();
  await page.getByRole("link", { name: "acme/store #5" }).click();
  await page.getByRole("heading", { name: "Queued Place 3 in line" }).waitFor();
  await expectToFit(page, "queued");

  run.setStatus({ ...pins, startTime, phase: "Running", message: "Building head." });
  await run.files.log.add([
    { from: "run", text: "✓ Fetched both commits\n" },
    { from: "head", text: "added 212 packages in 4s\nlistening on port 3000\n" },
  ]);
  await page.getByRole("status").getByText("Running: acme/store #5").waitFor();
  await page.getByRole("log").getByText("listening on port 3000").waitFor();
  await expectToFit(page, "running");

  site.runs.isSynced = false;
  await page.getByRole("alert").getByText("Trying again").waitFor();
  site.runs.isSynced = true;
  await run.files.log.add([{ from: "run", text: "✕ The cart empties\n" }]);
  run.setStatus({ ...failed, previewUrl: run.preview });
  await page.getByRole("heading", { name: "The cart empties" }).waitFor();
  expect([await page.locator("#log div").count(), await page.title()]).toEqual([4, "Failed: acme/store #5 · Trialrun"]);
  await expectToFit(page, "failed");

  await page.getByRole("link", { name: "See the report" }).click();
  await page.waitForURL(run.evidence());
  await page.goto(run.page);
  await page.getByRole("link", { name: "Open the preview" }).click();
  await page.getByText("the app").waitFor();

  await page.goto(`${publicUrl}/runs`);
  await page.getByRole("link", { name: "Audit" }).click();
  await page.getByRole("row", { name: /viewed auditor@acme.example.*team\/run-5.*preview/ }).waitFor();
  await expectToFit(page, "audit");
  expect(violations).toEqual([]);

  await page.goto(run.page);
  await page.context().clearCookies();
  await page.getByRole("alert").getByText("Your session has ended").waitFor();
});

test("a branch's text stays text on a run's page, even with no policy to stop it", async () => {
  const { site, open } = await setUp(false);
  const run = await site.addRun();
  const page = await open(run.page, undefined, { bypassCSP: true });
  async function elementsWith(text: string, round: number) {
    const message = `round ${round} ${text}`;
    const findings = [{ ...finding, id: text, title: text, steps: [text], expected: text, actual: text }];
    run.setStatus({
      phase: "Running",
      ...pins,
      headRef: text,
      baseRef: text,
      message: `${message}\n${text}`,
      findings,
    });
    await run.files.log.add([{ from: "head", text: message }]);
    for (const part of ["#state", "#log"]) await page.locator(part).getByText(`round ${round}`).waitFor();
    return page.$$eval("main *", (all) => [...new Set(all.map((one) => `${one.tagName} ${one.getAttributeNames()}`))]);
  }
  const harmless = await elementsWith("plain", 1);
  expect(await elementsWith(hostileTexts.join(" "), 2)).toEqual(harmless);
  await page.reload();
  expect(await elementsWith(hostileTexts.join(" "), 3)).toEqual(harmless);
  await expectToFit(page, "hostile");
});

test("a preview's code gets no cookie of ours, and can use neither the session nor another preview", async () => {
  const { site, open } = await setUp();
  const [own, other] = [await site.addRun(), await site.addRun()];
  const heard = { own: [] as string[], other: [] as string[] };
  for (const [run, requests] of [
    [own, heard.own],
    [other, heard.other],
  ] as const) {
    const server = await run.keep(({ url, headers }, response) => {
      requests.push(JSON.stringify([url, headers]));
      const cors = { "access-control-allow-origin": headers.origin ?? "", "access-control-allow-credentials": "true" };
      response.writeHead(200, { "content-type": "text/html", ...cors }).end("the app");
    });
    new WebSocketServer({ server });
  }
  const page = await open(other.preview, "shopper");
  await page.goto(`${own.preview}cart`);
  expect([page.url(), await page.innerText("body")]).toEqual([`${own.preview}cart`, "the app"]);
  expect(await page.evaluate(() => document.cookie + document.referrer)).toBe("");

  const reads = (url: string) =>
    page.evaluate(
      (url) =>
        fetch(url, { credentials: "include" }).then(
          ({ ok }) => ok,
          () => false,
        ),
      url,
    );
  const connects = (url: string) =>
    page.evaluate(
      (url) =>
        new Promise((resolve) =>
          Object.assign(new WebSocket(url), { onopen: () => resolve(true), onerror: () => resolve(false) }),
        ),
      url.replace("https", "wss"),
    );
  expect([await reads(own.preview), await connects(own.preview)]).toEqual([true, true]);
  expect([await reads(`${other.preview}probe`), await connects(other.preview)]).toEqual([false, false]);
  expect([await reads(`${publicUrl}/runs`), await reads(own.evidence("report.json"))]).toEqual([false, false]);
  expect(heard.other.join()).not.toContain("probe");
  expect(heard.own.join()).not.toMatch(/trialrun|ticket/);

  const stranger = await open(own.preview);
  await stranger.getByLabel("Name").fill("banker");
  await stranger.getByRole("button").click();
  await stranger.getByRole("heading", { name: "You may not see this run" }).waitFor();
});
