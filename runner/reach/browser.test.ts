import { chromium } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { createProject } from "../../test/support/project.ts";
import { launchOptions } from "../browser/launch.ts";
import { linesOf, measure, tool } from "./test-support.ts";

let server;
let browser;

// As in a cluster, where the browser is a container of its own.
beforeAll(async () => {
  server = await chromium.launchServer({ ...launchOptions(), host: "127.0.0.1" });
  browser = await chromium.connect(server.wsEndpoint());
});
afterAll(() => server.kill());

async function openPage(meter) {
  const context = await browser.newContext();
  onTestFinished(() => context.close());
  const page = await context.newPage();
  await meter.attach(page);
  return page;
}

const start = "node server.js";
const staticSite = {
  "server.js": `require("node:http").createServer((request, response) => {
  response.setHeader("content-type", request.url.endsWith(".js") ? "text/javascript" : "text/html");
  require("node:fs").readFile("public" + request.url, (error, body) => response.end(body));
}).listen(process.env.PORT, "127.0.0.1");`,
  "public/index.html": `<button>Go</button><script src="/app.js"></script>`,
  "public/next.html": "<p>Next</p>",
};
const onClick = (body) => `document.querySelector("button").onclick = () => {\n${body}\n};\n`;

const typeScript = `const button = document.querySelector("button") as HTMLElement;
type Cart = { items?: string[] };

button.onclick = () => {
  const cart: Cart = JSON.parse("{}");
  button.title = cart.items!.join();
};
button.oncopy = () => {
  button.title = "copied";
};
`;
const viteSite = { "index.html": `<button>Go</button><script type="module" src="/src/app.ts"></script>` };
const vite = (command) => `${tool("vite")} ${command} --host 127.0.0.1 --port $PORT`;

test.each([
  ["esbuild", staticSite, { build: `${tool("esbuild")} src/app.ts --minify --sourcemap --outdir=public`, start }],
  ["Vite's dev server", viteSite, { start: vite("dev") }],
  ["a Vite build", viteSite, { build: `${tool("vite")} build --sourcemap`, start: vite("preview") }],
])("it measures and locates through the source maps of %s", async (_, base, commands) => {
  const { meter, reach, url } = await measure(await createProject(base, { "src/app.ts": typeScript }), commands);
  const page = await openPage(meter);

  await page.goto(`${url}/index.html`);
  expect(linesOf(await meter.sample())).toEqual(["src/app.ts:1", "src/app.ts:4", "src/app.ts:8"]);
  const [{ stack }] = await Promise.all([page.waitForEvent("pageerror"), page.click("button")]);
  expect(linesOf(await meter.sample())).toEqual(["src/app.ts:5", "src/app.ts:6"]);

  expect(await reach.locate("head", { stacks: [stack], ran: [] })).toEqual({
    file: "src/app.ts",
    line: 6,
    method: "stack",
  });
  expect((await reach.report()).reach.summary).toBe("5 of 6 changed lines ran; app.ts 9 did not.");
});

test.each([
  ["its own site", `"/next.html"`],
  ["another site", `"http://next.localhost:" + location.port + "/next.html"`],
])("what ran just before a page left for %s is counted, and so is what runs on its return", async (_, target) => {
  const project = await createProject(staticSite, { "public/app.js": onClick(`location.href = ${target};`) });
  const { meter, url } = await measure(project, { start });
  const page = await openPage(meter);
  await page.goto(`${url}/index.html`);
  await meter.sample();

  await Promise.all([page.waitForEvent("load"), page.click("button")]);
  expect(linesOf(await meter.sample())).toEqual(["public/app.js:2"]);

  await page.goto(`${url}/index.html`);
  await page.goto(`${url}/next.html`);
  expect(linesOf(await meter.sample())).toEqual(["public/app.js:1"]);
});

test("an inline script is measured and located, and a debugger statement halts nothing", async () => {
  const html = `<button>Go</button>\n<script>\n${onClick("debugger;\nnull.total;")}</script>\n`;
  const { meter, reach, url } = await measure(await createProject(staticSite, { "public/index.html": html }), {
    start,
  });
  const page = await openPage(meter);
  await page.goto(`${url}/index.html`);
  expect(linesOf(await meter.sample())).toEqual(["public/index.html:3"]);

  const [{ stack }] = await Promise.all([page.waitForEvent("pageerror"), page.click("button")]);

  expect(linesOf(await meter.sample())).toEqual(["public/index.html:4", "public/index.html:5"]);
  expect(await reach.locate("head", { stacks: [stack], ran: [] })).toMatchObject({
    file: "public/index.html",
    line: 5,
  });
});

test("a popup is measured, and its opener still is once it has closed", async () => {
  const project = await createProject(staticSite, {
    "public/app.js": `${onClick("window.open();")}window.later = () => {\n  Date.now();\n};\n`,
    "public/popup.html": `<script src="/popup.js"></script>`,
    "public/popup.js": "Date.now();\n",
  });
  const { meter, url } = await measure(project, { start });
  const page = await openPage(meter);
  await page.goto(`${url}/index.html`);
  await meter.sample();

  const [popup] = await Promise.all([page.waitForEvent("popup"), page.click("button")]);
  await meter.attach(popup);
  await popup.goto(`${url}/popup.html`);
  expect(linesOf(await meter.sample())).toEqual(["public/app.js:2", "public/popup.js:1"]);

  await popup.close();
  await page.evaluate("later()");
  expect(linesOf(await meter.sample())).toEqual(["public/app.js:5"]);
});

test("a frozen page gives its coverage", async () => {
  const project = await createProject(staticSite, { "public/app.js": onClick(`console.log("freezing");\nfor (;;);`) });
  const { meter, url } = await measure(project, { start });
  const page = await openPage(meter);
  await page.goto(`${url}/index.html`);
  await meter.sample();

  page.click("button").catch(() => {});
  await page.waitForEvent("console");

  expect(linesOf(await meter.sample())).toEqual(["public/app.js:2", "public/app.js:3"]);
});
