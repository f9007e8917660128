import { createServer } from "node:http";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { parse, stringify } from "yaml";
import { merge } from "../../../crds/config-file.ts";
import { listen } from "../../../lib/sockets.ts";
import { jaegerOf } from "../../../runner/telemetry/test-support.ts";
import { bySuspicion, conclude, patch, perform, suspecting } from "../../support/agents.ts";
import { Branches } from "../../support/branches.ts";
import { modelKey, modelName, startModel } from "../../support/model.ts";
import { configWith, serverSource } from "../../support/project.ts";
import { kubectl } from "../harness/clients.ts";
import { connectCluster } from "../harness/index.ts";
import { deleteAllRuns, install } from "../support/installation.ts";
import { fetchFromOperator, inOperator, reportOf } from "../support/operator.ts";
import { getJson, Run, sandboxesLeftBy } from "../support/runs.ts";

// The model is scripted, so these show that the agents work through the operator, and not what a model would find.

const jaegerToken = "token-of-the-test-traces-9Kd4";
const secrets = { model: { "api-key": modelKey }, jaeger: { token: jaegerToken } };

/** Installs the chart with a scripted model, and starts a run of a pull request from `base` to `change`. */
async function startRun({ base, change, scripts, values = {} }) {
  const model = await startModel(scripts, { host: (await connectCluster()).hostAddress });
  onTestFinished(model.close);
  const withModel = { name: modelName, baseUrl: model.baseUrl, keySecret: { name: "model" } };
  const sandbox = { resources: { service: { memory: "320Mi" } } };
  const { github, scratchDir, close } = await install(() => merge({ model: withModel, sandbox }, values), secrets);
  onTestFinished(() => deleteAllRuns().finally(close));
  const branches = await Branches.create(github, "acme/shop", join(scratchDir, "shop"), base);
  const { number } = await branches.openPull(change, { title: "Tidy the shop" });
  const run = await Run.apply("shop", { repository: `${github.url}/acme/shop`, pullRequest: number });
  const censuses = takeCensuses(run);

  async function finished() {
    const seen = await censuses;
    const { status } = await run.get();
    expect([status.attempt, model.faults, github.violations], status.message).toEqual([1, [], []]);
    expect(await sandboxesLeftBy(run)).toEqual([]);
    const sides = { names: [...new Set(seen.flat())].sort(), most: Math.max(...seen.map(({ length }) => length)) };
    return { status, sides, report: await reportOf(status) };
  }
  return { run, model, finished, pull: github.repository("acme/shop").pulls.get(number) };
}

async function podsOf(run: Run) {
  const { namespace } = (await run.get()).status ?? {};
  const pods = namespace ? (await getJson("pods", "-n", namespace)).items : [];
  return pods.filter(({ metadata }) => !metadata.deletionTimestamp);
}

const sideOf = ({ metadata }) => metadata.labels["trialrun.dev/side"];

/** Which sides have pods, again and again until the verdict. */
async function takeCensuses(run: Run): Promise<string[][]> {
  const censuses = [];
  while (!(await run.get()).status?.verdict) {
    censuses.push((await podsOf(run)).flatMap((pod) => sideOf(pod) ?? []));
    await sleep(1000);
  }
  return censuses;
}

async function startJaeger(spans): Promise<string> {
  const { hostAddress: host } = await connectCluster();
  const server = createServer(({ headers }, reply) => {
    if (headers.authorization === `Bearer ${jaegerToken}`) reply.end(JSON.stringify(jaegerOf(spans)));
    else reply.writeHead(401).end();
  });
  const { port, close } = await listen(server, { host, port: 0 });
  onTestFinished(close);
  return `http://${host}:${port}`;
}

const cart = (moved: string) => `function moveTo(cart, address) {
  return ${moved};
}
module.exports = { moveTo };
`;
const [sound, forgetful] = ["{ ...cart, address }", "{ items: 0, address }"];
const shop = {
  "cart.js": cart(sound),
  "server.js": `const { moveTo } = require("./cart.js");
let cart = { items: 0 };
require("node:http").createServer((request, response) => {
  const { method, url } = request;
  if (method === "POST" && url === "/add") cart.items += 1;
  if (method === "POST" && url === "/address") cart = moveTo(cart, "12 Elm Street");
  response.writeHead(200, { "content-type": "text/html" }).end(\`<!doctype html><p>Items: \${cart.items}</p>
    <form method="post" action="/add"><button>Add</button></form>
    <form method="post" action="/address"><button>Save address</button></form>\`);
}).listen(process.env.PORT);
`,
  "trialrun.yaml": stringify(configWith([{ request: "GET /" }])),
};
const emptiesTheCart = [
  perform({ visit: "/" }, { click: "Add" }, { click: "Save address" }, { expect: { text: "Items: 1" } }),
  conclude("broken", "Saving an address empties the cart"),
];
const emptiedCart = {
  title: "Saving an address empties the cart",
  attribution: "introduced",
  byModel: true,
  replays: { head: { failed: 5 }, base: { failed: 0 } },
};
const script = (command: string) => ({ run_script: { command } });

const inOtherLanguages = (value: number) => ({
  "samples/a.ts": `export function inTypeScript(): number { return ${value}; }\n`,
  "samples/b.tsx": `export function inTsx() { return <p>${value}</p>; }\n`,
  "samples/c.py": `def in_python():\n    return ${value}\n`,
  "samples/d.go": `package samples\nfunc inGo() int { return ${value} }\n`,
  "samples/E.java": `class E { int inJava() { return ${value}; } }\n`,
  "samples/f.rb": `def in_ruby\n  ${value}\nend\n`,
});

/** Prints the files, and the processes' environments, that hold one of the administrator's secrets. */
const searchForSecrets = [
  "sh",
  "-c",
  'grep -RlsF -D skip -e "$1" -e "$2" /proc/[0-9]*/environ /etc/trialrun /run /tmp /workspace; true',
  "search",
  modelKey,
  jaegerToken,
];

test("a suspicion becomes a finding and its patch a suggestion, with impact and traffic, and no pod gets a key", async () => {
  const spans = [200, 200, 500].map((status, index) => ({
    id: `s${index}`,
    kind: "server",
    attributes: { "http.request.method": "POST", "http.route": "/address", "http.response.status_code": status },
  }));
  const telemetry = {
    url: await startJaeger(spans),
    secret: "jaeger",
    services: [{ repositories: ["**"], names: ["shop"] }],
  };
  const { run, model, pull, finished } = await startRun({
    values: { telemetry, cache: { enabled: true } },
    base: {
      ...shop,
      ...inOtherLanguages(1),
      // So that each side has to download something.
      "package.json": JSON.stringify({ dependencies: { ms: "2.1.3" } }),
      "server.js": `require("ms");\n${shop["server.js"]}`,
    },
    change: { "cart.js": cart(forgetful), ...inOtherLanguages(2) },
    scripts: {
      reader: suspecting("The cart is lost"),
      investigator: [script("touch /tmp/held; until [ -e /tmp/released ]; do sleep 0.5; done"), ...emptiesTheCart],
      fixer: [patch("cart.js", forgetful, "{ items: 2, address }"), patch("cart.js", forgetful, sound)],
    },
  });

  const exec = ({ metadata: { namespace, name } }, container: string, command: string[]) =>
    kubectl(["exec", "-n", namespace, name, "-c", container, "--", ...command]);
  const held = await vi.waitFor(
    async () => {
      const pod = (await podsOf(run)).find((one) => sideOf(one) === "agent-1");
      await exec(pod, "service", ["ls", "/tmp/held"]);
      return pod;
    },
    { timeout: 400_000, interval: 1000 },
  );
  const searches = (await podsOf(run)).flatMap((pod) =>
    pod.spec.containers.map(({ name }) => exec(pod, name, searchForSecrets)),
  );
  // The gateway, the runner, the browser and three sides.
  expect(await Promise.all(searches)).toEqual(Array(6).fill(""));
  const { items } = await getJson("pods,secrets,configmaps", "-n", held.metadata.namespace);
  const decoded = items.flatMap(({ kind, data }) => (kind === "Secret" ? Object.values(data).map(atob) : []));
  expect(JSON.stringify([items, decoded])).not.toMatch(new RegExp(`${modelKey}|${jaegerToken}`));
  await exec(held, "service", ["touch", "/tmp/released"]);
  expect(await inOperator(...searchForSecrets)).toContain("/etc/trialrun/model/key");

  const { report, sides } = await finished();
  expect(report.agents.problems).toEqual([]);
  expect(sides.names).toEqual(["agent-1", "base", "fix", "head"]);
  expect(report.findings).toMatchObject([
    { ...emptiedCart, fix: { checked: ["the reproduction", "1 declared workflow"] } },
  ]);
  expect(report.agents).toMatchObject({
    investigations: [{ outcome: "found", finding: report.findings[0].id }],
    withheld: [{ reason: expect.stringContaining("the reproduction still fails") }],
    usage: { calls: model.requests.length },
  });
  expect(model.requests[0].opening).toContain("Tidy the shop");
  await vi.waitFor(
    () =>
      expect(pull.lineComments.filter(({ body }) => body.includes("```suggestion"))).toMatchObject([
        { path: "cart.js", line: 2, body: expect.stringContaining(`suggestion\n  return ${sound};\n`) },
      ]),
    { timeout: 60_000 },
  );

  expect(report.telemetry).toEqual({ sources: ["Jaeger (shop)"], requests: 3 });
  expect(report.impact.entries.map(({ name }) => name)).toEqual(
    expect.arrayContaining(["inTypeScript", "inTsx", "in_python", "inGo", "E.inJava", "in_ruby"]),
  );
  expect(report.impact.entries[0]).toMatchObject({
    name: "POST /address",
    via: ["moveTo"],
    traffic: { requests: 3, failures: 1 },
  });
});

test("a script that kills its own side costs only that investigation, within the limit on sides", async () => {
  const investigations = {
    "It survives a signal": [script("kill -KILL $PPID"), ...emptiesTheCart],
    "It survives a full memory": [script("dd if=/dev/zero of=/dev/null bs=1G count=1"), script("kill -KILL $PPID")],
    "It survives without its files": [script("rm -rf /workspace/*"), conclude("cannot tell")],
    "The cart is lost": emptiesTheCart,
  };
  const { finished } = await startRun({
    values: { policy: { maxSides: 3 } },
    base: shop,
    change: { "cart.js": cart(forgetful) },
    scripts: { reader: suspecting(...Object.keys(investigations)), investigator: bySuspicion(investigations) },
  });

  const { report, sides } = await finished();
  expect(sides).toEqual({ names: ["agent-1", "agent-2", "agent-3", "agent-4", "base", "head"], most: 3 });
  expect(report.agents.investigations.map(({ outcome }) => outcome)).toEqual(["open", "open", "open", "found"]);
  expect(report.agents.problems).toEqual([
    expect.stringMatching(/agent-1 failed.*ended early/),
    expect.stringMatching(/agent-2 failed.*more than its 320Mi/),
  ]);
  expect(report.findings).toMatchObject([emptiedCart]);
});

test("agents share the sides that may exist, and give them up for the replay of a script", async () => {
  const check = `node -p 'require("./cart.js").moveTo({ items: 7 }).items'`;
  const investigations = {
    "The page is gone": [perform({ visit: "/" }), conclude("held")],
    "Nothing can be added": [perform({ request: "POST /add", expect: { text: "Items: 1" } }), conclude("held")],
    "The cart is lost": [perform({ run: check, expect: { stdout: "7" } }), conclude("broken", emptiedCart.title)],
  };
  const { finished } = await startRun({
    base: shop,
    change: { "cart.js": cart(forgetful) },
    scripts: { reader: suspecting(...Object.keys(investigations)), investigator: bySuspicion(investigations) },
  });

  const { report, sides } = await finished();
  expect(report.agents.problems).toEqual([]);
  expect(sides).toEqual({ names: ["agent-1", "agent-2", "agent-base", "agent-head", "base", "head"], most: 4 });
  expect(report.agents.investigations.map(({ outcome }) => outcome)).toEqual(["held", "held", "found"]);
  expect(report.findings).toMatchObject([emptiedCart]);
});

test("where the quota has no room for a third side, an agent works on head, and the report says so", async () => {
  const { finished } = await startRun({
    // The gateway, the runner and the browser take 2304Mi, and a side 512Mi.
    values: { policy: { maxRunResources: { memory: "3500Mi" } } },
    base: shop,
    change: { "cart.js": cart(forgetful) },
    scripts: {
      reader: suspecting("The cart is lost"),
      investigator: emptiesTheCart,
      fixer: [patch("cart.js", forgetful, sound)],
    },
  });

  const { report, sides } = await finished();
  expect(sides.names).toEqual(["base", "head"]);
  expect(report.findings).toMatchObject([emptiedCart]);
  expect(report.findings[0].fix).toBeUndefined();
  expect(report.agents.problems).toEqual([
    expect.stringMatching(/agent-1.*policy\.maxRunResources/),
    expect.stringMatching(/fix.*policy\.maxRunResources/),
  ]);
});

test("a model's config is tried, and the change run with it, in the places of head and base", async () => {
  const app = (page: string) => `if (process.argv[2] !== "--serve") throw new Error("usage: --serve");
fetch("https://licence.example/check").then((reply) => reply.json()).then(() => {
  ${serverSource({ "GET /": `html('<a href="/about">About</a>');`, "GET /about": page })}
});`;
  const services = { web: { start: "node app.js --serve" } };
  const mocks = [{ host: "licence.example", json: { valid: true } }];
  const { finished } = await startRun({
    values: { policy: { maxSides: 2 }, cache: { enabled: true } },
    base: {
      "package.json": JSON.stringify({ scripts: { start: "node app.js" } }),
      "app.js": app('html("<p>Us</p>");'),
    },
    change: { "app.js": app("html(team.name);") },
    scripts: { setup: [{ try_config: { services, mocks } }] },
  });

  const { report, sides, status } = await finished();
  expect(report.agents.problems).toEqual([]);
  expect(sides).toEqual({ names: ["agent-base", "agent-head", "agent-setup", "base", "head"], most: 2 });
  expect(status).toMatchObject({ verdict: "Inconclusive", reason: "ConfigSuggested" });
  expect(report.findings).toMatchObject([{ kind: "server-error", attribution: "introduced", blocking: false }]);
  const offered = await fetchFromOperator(new URL(report.agents.config.path, status.reportUrl));
  expect(parse(await offered.text()).services).toEqual(services);
});
