import { symlink, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { execa } from "execa";
import { expect, onTestFinished, test } from "vitest";
import { reproductionSchema } from "../../crds/reproduction.ts";
import { listen } from "../../lib/sockets.ts";
import { printable } from "../../lib/text.ts";
import { temporaryFolder } from "../../test/support/project.ts";
import { launchOptions } from "../browser/launch.ts";
import { playwrightTest } from "./playwright-test.ts";

const modules = fileURLToPath(new URL("../../node_modules", import.meta.url));
const awkward = 'a/b "\'`$(exit 9)` */ \\ \u2028\n"); process.exit(9); //';

const reproductionOf = (steps, name = "shop", kind = "server-error") =>
  reproductionSchema.parse({
    version: 1,
    finding: { id: "0123456789", kind, title: awkward, signature: "0123456789" },
    timeouts: { step: "5s" },
    mocks: { "pay.example": [] },
    workflow: steps && { name, steps },
  });

async function startShop(bug) {
  let claims = 0;
  const server = createServer(async (request, response) => {
    const body = await text(request);
    const json = (value, status = 200, headers = {}) => response.writeHead(status, headers).end(JSON.stringify(value));
    if (request.url === "/login") return json({}, 303, { "set-cookie": "user=ada", location: "/" });
    if (request.headers.cookie !== "user=ada") return json({}, 401);
    if (request.url === "/save") return json({}, bug === "5xx" ? 500 : 200);
    if (request.url === "/claim") return json({}, ++claims === 1 || bug === "race" ? 201 : 409);
    if (request.url === "/order" && bug === "crash") response.on("finish", () => setTimeout(close, 100));
    if (request.url === "/order") return json({ id: 7, note: awkward, items: bug === "json" ? [3, 1] : [1, 2, 3] });
    if (request.url.startsWith("/echo")) return json({ url: request.url, body, token: request.headers.authorization });
    return response.writeHead(200, { "content-type": "text/html" }).end(`<h1>Save</h1>
      <label>Name <input id="who"></label>
      <label>Size <select id="size"><option>S<option>L</select></label>
      <label><input type="checkbox" id="gift"> Gift</label>
      <button>Save draft</button> <button id="save">Save</button> <p id="out" style="text-transform: uppercase">Unsent
      </p><input type="file" id="file" hidden onchange="out.textContent = this.files[0].type">
      <button onclick="file.click()">Attach</button> <a href="data:,1" download="receipt.txt">Receipt</a>
      <button onclick="navigator.clipboard.writeText(prompt('Note?'))">Copy</button>
      <style>p > button { display: none } p:hover > button { display: inline }</style>
      <p><span draggable="true" ondblclick="who.value = 'Twice'">Card</span><button>Star</button></p>
      <p ondragover="return false" ondrop="this.append(' has it')">Bin</p>
      <script>save.onclick = async () => {
        await fetch("/save", { headers: { authorization: "Bearer t" } });
        out.textContent = ["Saved", who.value, size.value, gift.checked].join(" ");
        ${bug === "throw" ? "null.length" : ""}
      }
      ${bug === "hydration" ? 'console.error("Hydration failed")' : ""}</script>`);
  });
  const { port, close } = await listen(server, { host: "127.0.0.1", port: 0 });
  onTestFinished(close);
  return `http://127.0.0.1:${port}`;
}

const bugKinds = { hydration: "hydration-error", crash: "crash" };
const login = { request: "POST /login", form: { name: "ada" }, save: { home: "headers.Location" } };
const inBrowser = [
  login,
  { visit: "${home}" },
  { fill: "Name", value: "Ada" },
  { select: { role: "combobox", name: "Size" }, value: "L" },
  { check: "Gift" },
  { click: "Save" },
  { expect: { text: "Saved Ada L true", noText: "Unsent", url: "/" } },
  { upload: "Attach", file: "a.csv", content: "a,b" },
  { expect: { text: "text/csv" } },
  { click: "Receipt" },
  { click: "Copy" },
  { expect: { download: "receipt", effect: "clipboard" } },
  { hover: "Card" },
  { click: "Star" },
  { doubleClick: "Card" },
  { drag: "Card", to: "Bin" },
  { expect: { text: "Bin has it", value: "Twice" } },
  { request: "GET /echo", expect: { json: { token: "Bearer t" } } },
];
const withoutBrowser = [
  login,
  { request: "GET /order", expect: { json: { items: [1, 3] } }, save: { id: "json.id", note: "json.note" } },
  {
    request: "POST /echo/${note}",
    json: JSON.parse('{"id": "${id}", "text": "#${id} $${id}", "__proto__": 1}'),
    expect: {
      json: { url: `/echo/${encodeURIComponent(awkward)}`, body: '{"id":7,"text":"#7 $${id}","__proto__":1}' },
    },
  },
  {
    request: "POST /echo",
    multipart: { order: "${id}", scans: [{ file: "a.csv", content: "YSxi", encoding: "base64" }] },
    expect: { text: String.raw`filename=\"a.csv\"\r\ncontent-type: text/csv\r\n\r\na,b` },
  },
  { wait: "10ms" },
  { run: "printf %s ${note}; cat >&2", stdin: "order ${id}", expect: { stdout: awkward, stderr: "order 7" } },
  { parallel: [{ request: "POST /claim" }, { request: "POST /claim" }], expect: { statuses: [409, 201] } },
];

test("writes specs that pass on a sound app, and fail on each bug for its own reason", async () => {
  const cases = [
    ["none", inBrowser, "passed"],
    ["none", withoutBrowser, "passed"],
    ["5xx", inBrowser, "/save answers 500"],
    ["5xx", [login, { request: "GET /save" }], "/save answers 500"],
    ["throw", inBrowser, "The page throws Cannot read properties of null"],
    ["hydration", [login, { visit: "/" }], "Hydration failed"],
    ["crash", [login, { request: "GET /order" }], "ECONNREFUSED"],
    ["json", withoutBrowser, 'should include {"items":[1,3]}'],
    ["race", withoutBrowser, "409"],
    ["none", [{ run: "exit 3" }], "Received: 3"],
  ];
  const dir = await temporaryFolder();
  await symlink(modules, join(dir, "node_modules"));
  const config = { workers: 1, use: { launchOptions: launchOptions() } };
  await writeFile(join(dir, "playwright.config.mjs"), `export default ${JSON.stringify(config)};`);
  for (const [index, [bug, steps, outcome]] of cases.entries()) {
    const source = playwrightTest(reproductionOf(steps, awkward, bugKinds[bug]), await startShop(bug));
    // Playwright starts a new worker and browser after each failure that it was not told to expect.
    const notice = `test.beforeEach(() => test.fail(${outcome !== "passed"}));`;
    await writeFile(join(dir, `${index}.spec.ts`), source + notice);
  }

  const cli = join(modules, "@playwright/test/cli.js");
  const options = { cwd: dir, reject: false, env: { BASE_URL: undefined } };
  const report = JSON.parse((await execa(process.execPath, [cli, "test", "--reporter=json"], options)).stdout);
  expect(report.errors).toEqual([]);
  const results = report.suites.map(({ specs }) => specs[0].tests[0].results[0]);
  expect(results.map(({ status, error }) => printable(error?.message ?? status))).toEqual(
    cases.map(([, , outcome]) => (outcome === "passed" ? outcome : expect.stringContaining(outcome))),
  );
});

test("reads like the steps, names the mocked hosts, and has no helper that it does not use", () => {
  const source = playwrightTest(reproductionOf([{ visit: "/" }, { click: "Save" }]), "http://localhost:3000");
  expect(source).toContain('  await user.visit(at("/"));\n  await user.click("Save");\n');
  expect(source).toContain('const BASE_URL = process.env.BASE_URL ?? "http://localhost:3000";');
  expect(source).toMatch(/^\/\/ These hosts were mocked.*"pay.example"$/m);
  expect(source).not.toContain("spawnSync");
});

test("writes none for a failure that has no steps", () => {
  expect(playwrightTest(reproductionOf(undefined), "http://localhost:3000")).toBeUndefined();
});
