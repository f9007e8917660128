import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { PNG } from "pngjs";
import { expect, onTestFinished, test } from "vitest";
import { parse, stringify } from "yaml";
import { createStoreRepository } from "../../scripts/example-repository.ts";
import { bySuspicion, conclude, perform, runWithModel, suspecting } from "../support/agents.ts";
import { cli, configWith, createProject, serverSource, temporaryFolder } from "../support/project.ts";
import { startRegistry } from "../support/registry.ts";

// The model is scripted, so these show that the tools and the confirmer work, and not what a model would find.

test("the store's emptied cart is found with no workflow, and replays without a model", async () => {
  const registry = await startRegistry();
  onTestFinished(registry.close);
  const { dir, pulls } = await createStoreRepository(await temporaryFolder());
  const config = join(await temporaryFolder(), "config.yaml");
  const { workflows: _, ...rest } = parse(await readFile(join(dir, "trialrun.yaml"), "utf8"));
  await writeFile(config, stringify({ ...rest, timeouts: { explore: 0, watch: 0, shrink: 0 } }));
  const env = { npm_config_registry: registry.url };
  const suspicion = {
    what: "Saving an address at checkout empties the cart",
    file: "src/routes/checkout.ts",
    line: 19,
  };
  const note = { text: "This resets the cart.", file: suspicion.file, line: 19, quote: "await loadSession(" };

  const { report, exitCode, out, model, leftovers } = await runWithModel(
    dir,
    {
      reader: [
        { graph: { question: "callers", subject: "loadSession" } },
        { read: { path: "src/session.ts" } },
        { report: { suspicions: [suspicion], notes: [note] } },
      ],
      investigator: [
        { restart: { user: "customer" } },
        perform({ visit: "/" }, { click: "Buy it now" }),
        perform({ click: "Add to cart" }, { click: "Go to checkout" }, { click: "Change address" }),
        perform({ fill: "Address", value: "12 Elm Street" }, { click: "Save address" }, { expect: { text: "1 item" } }),
        { try_on_base: {} },
        conclude("broken", "Changing the address empties the cart"),
      ],
    },
    { args: ["--head", pulls[0].branch, "--config", config], env },
  );

  const [callers, source] = model.resultsOf("reader");
  expect(callers).toContain("POST /checkout/address");
  expect(source).toMatch(/\d+: export async function loadSession/);
  const [, missed, , broke, onBase] = model.resultsOf("investigator");
  expect(missed).toContain("FAILED: A step cannot be done");
  expect(broke).toMatch(/FAILED.*0 items/);
  expect(onBase).not.toContain("FAILED");

  expect(report.findings).toMatchObject([
    {
      title: "Changing the address empties the cart",
      attribution: "introduced",
      byModel: true,
      blocking: false,
      replays: { head: { failed: 5, total: 5 }, base: { failed: 0, total: 5 } },
    },
  ]);
  const [finding] = report.findings;
  expect(finding.steps).not.toContainEqual({ click: "Buy it now" });
  expect(report.agents.investigations).toMatchObject([{ outcome: "found", finding: finding.id }]);
  expect(report.agents.usage).toMatchObject({ calls: model.requests.length, outputTokens: 20 * model.requests.length });
  expect(report.notes.filter(({ basis }) => basis === "read")).toEqual([]);
  expect(report.summary).toContain("Changing the address empties the cart");
  expect({ exitCode, leftovers, problems: report.agents.problems }).toEqual({
    exitCode: 0,
    leftovers: [],
    problems: [],
  });

  const replay = await cli(["replay", join(out, finding.reproduction), dir, "--head", pulls[0].branch], { env });
  expect(replay.exitCode).toBe(1);
});

test("an agent gets through a login and a flag, and brings back a screenshot of the new component", async () => {
  const app = (component) =>
    serverSource({
      "GET /": `html('<form action="/enter"><label>Password <input name="word" type="password"></label><button>Sign in</button></form>');`,
      "GET /enter": `if (url.searchParams.get("word") !== "sesame") return json({}, 401);
        response.writeHead(303, { "set-cookie": "user=ada", location: "/account" }).end();`,
      "GET /account": `if (!request.headers.cookie) return json({}, 401);
        html("<h1>Account</h1>" + ${component});`,
    });
  const banner = `(process.env.FEATURE_POINTS ? '<p style="background:#f0f;padding:99px">120 points</p>' : "")`;
  const { dir } = await createProject(
    { "server.js": app('""'), "trialrun.yaml": configWith([{ request: "GET /" }], { timeouts: { step: "4s" } }) },
    { "server.js": app(banner) },
  );

  const { report, out, read } = await runWithModel(dir, {
    reader: suspecting("The points do not show"),
    investigator: [
      { search: { regex: "process\\.env\\.FEATURE" } },
      { restart: { env: { FEATURE_POINTS: "1" } } },
      perform(
        { visit: "/" },
        { fill: "Password", value: "sesame" },
        { click: "Sign in" },
        { expect: { text: "120 points" } },
      ),
      conclude("held"),
    ],
  });

  const [tried] = report.agents.investigations;
  expect(tried).toMatchObject({ outcome: "held", env: { FEATURE_POINTS: "1" }, steps: { length: 4 } });
  const magentaOn = async (side) => {
    const { path } = tried.evidence.find((one) => one.kind === "screenshot" && one.side === side);
    const { data } = PNG.sync.read(await readFile(join(out, path)));
    return data.includes(Buffer.from([255, 0, 255, 255, 255, 0, 255, 255]));
  };
  expect([await magentaOn("head"), await magentaOn("base")]).toEqual([true, false]);
  expect(await read("index.html")).toContain("investigation-1/head.png");
  expect(report).toMatchObject({ verdict: "Passed", findings: [] });
});

test("a break two calls away, in another service, is in the impact and blocks", async () => {
  const route = (path, handler) => `require("node:http").createServer(async (request, response) => {
  const { pathname, searchParams } = new URL(request.url, "http://localhost");
  try {
    if (request.method === "GET" && pathname === "${path}") return response.end(JSON.stringify(${handler}));
    response.writeHead(404).end();
  } catch (error) {
    console.error(error);
    response.writeHead(500).end();
  }
}).listen(process.env.PORT);
`;
  const money = (value) => `function money(cents) {\n  return ${value};\n}\nmodule.exports = { money };\n`;
  const { dir } = await createProject(
    {
      "prices/money.js": money('{ cents, currency: "usd" }'),
      "prices/quote.js": `const { money } = require("./money.js");
function quote(item) {\n  return { item, price: money(500) };\n}\nmodule.exports = { quote };\n`,
      "prices/server.js": `const { quote } = require("./quote.js");\n${route("/prices", 'quote(searchParams.get("item"))')}`,
      "shop/server.js": `async function label(item) {
  const { price } = await (await fetch(\`\${process.env.PRICES}/prices?item=\${item}\`)).json();
  return price.currency.toUpperCase();
}\n${route("/label", 'await label(searchParams.get("item"))')}`,
      "trialrun.yaml": configWith([{ request: "GET /prices?item=lamp", service: "prices" }], {
        services: {
          prices: { dir: "prices", start: "node server.js", port: 4100 },
          shop: { main: true, dir: "shop", start: "node server.js", env: { PRICES: "http://prices:4100" } },
        },
      }),
    },
    { "prices/money.js": money('{ cents, unit: "usd" }') },
  );

  const { report, model, exitCode } = await runWithModel(dir, {
    reader: suspecting("The shop still reads the currency"),
    investigator: [perform({ request: "GET /label?item=lamp" }), { logs: {} }, conclude("broken")],
  });

  const far = report.impact.entries.find(({ name }) => name === "GET /label");
  expect(far).toMatchObject({ service: "shop", via: expect.arrayContaining(["GET /prices", "quote", "money"]) });
  expect(model.requests[0].opening).toMatch(/route GET \/label of the service shop/);
  expect(model.resultsOf("investigator")[1]).toContain("TypeError");
  expect(report.findings).toMatchObject([
    { kind: "server-error", blocking: true, byModel: true, location: { file: "shop/server.js", line: 3 } },
  ]);
  expect(exitCode).toBe(1);
});

test("only recorded steps count: claims are open, a refuted note is dropped, and a script is replayed on copies", async () => {
  const app = (greeting, save) =>
    serverSource({
      "GET /": `json({ greeting: "${greeting}" });`,
      "GET /old": "throw new TypeError('old');",
      "POST /save": `try { fs.writeFileSync("saved.txt", ${save}); } catch {}\n    json({});`,
    });
  const head = app("Welcome", '"draft"');
  const lineOf = (text) => head.split("\n").findIndex((line) => line.includes(text)) + 1;
  const { dir } = await createProject(
    { "server.js": app("Hello", "body.text"), "trialrun.yaml": configWith([{ request: "GET /" }]) },
    { "server.js": head },
  );
  const scripts = {
    "Only said": [conclude("broken", "Everything is on fire")],
    "Wrong on both": [perform({ request: "GET /", expect: { status: 418 } }), conclude("broken")],
    Meant: [perform({ request: "GET /", expect: { json: { greeting: "Hello" } } }), conclude("broken")],
    Old: [perform({ request: "GET /old" }), conclude("broken")],
    Saved: [
      { run_script: { command: "node --check server.js && echo it parses" } },
      perform(
        { request: "POST /save", json: { text: "final" } },
        { run: "cat saved.txt", expect: { stdout: "final" } },
      ),
      conclude("broken", "The text is not saved"),
    ],
  };
  const notes = [
    { text: "Throws.", file: "server.js", line: lineOf("'old'") - 3, quote: "greeting" },
    { text: "Made up.", file: "server.js", line: 30, quote: "eval(input)" },
    {
      text: "Errors are logged with no request.",
      file: "server.js",
      line: lineOf("console.error") + 1,
      quote: "console.error(error)",
    },
  ];
  const suspicions = Object.keys(scripts).map((what) => ({ what, file: "server.js", line: lineOf("greeting") }));

  const { report, model } = await runWithModel(dir, {
    reader: [{ report: { suspicions, notes } }],
    investigator: bySuspicion(scripts),
  });

  expect(report.agents.investigations).toMatchObject([
    { outcome: "open", steps: [], detail: "No step was recorded." },
    { outcome: "open", detail: expect.stringContaining("Base does not meet") },
    { outcome: "open", detail: expect.stringContaining('"Hello", which the diff removes') },
    { outcome: "held", detail: expect.stringContaining("Base fails too") },
    { outcome: "found", steps: { length: 2 } },
  ]);
  expect(model.resultsOf("investigator")).toContainEqual(expect.stringContaining("code 0: it parses"));
  expect(report.findings).toMatchObject([{ title: "The text is not saved", blocking: false }]);
  expect(report.notes.filter(({ basis }) => basis === "read")).toMatchObject([
    { text: notes[2].text, basis: "read", location: { file: "server.js", line: lineOf("console.error") } },
  ]);
  expect(JSON.stringify(report)).not.toContain("on fire");
});
