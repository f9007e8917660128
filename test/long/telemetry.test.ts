import { readdir, readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { listen } from "../../lib/sockets.ts";
import { accessLine, harOf, jaegerOf } from "../../runner/telemetry/test-support.ts";
import { createProject, temporaryFolder } from "../support/project.ts";

const server = `const { createServer } = require("node:http");
const { json } = require("node:stream/consumers");
const { price } = require("./price.js");

async function serve(request, url) {
  if (request.method === "GET" && url.pathname === "/sample") return [200, { price: price({}) }];
  if (request.method === "GET" && url.pathname === "/hours") return [200, { open: 9 }];
  if (request.method === "POST" && url.pathname === "/quotes") {
    const body = await json(request).catch(() => ({}));
    console.log("quote for", JSON.stringify(body), request.url, request.headers.authorization);
    return [200, { price: price(body ?? {}) }];
  }
  return [404, { error: "not found" }];
}

createServer(async (request, response) => {
  const [status, body] = await serve(request, new URL(\`http://localhost\${request.url}\`)).catch((error) => {
    console.error(error);
    return [500, { error: "internal" }];
  });
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
}).listen(process.env.PORT, "localhost");
`;

const price = `function price(order) {
  const legs = Object.values(order).flatMap((part) => part?.legs ?? []);
  const byAir = legs.filter((leg) => leg?.mode === "air");
  return 5 + byAir.filter((leg) => leg.customs?.due).length;
}

module.exports = { price };
`;

const planted = { name: "Philippa Okonkwo", email: "philippa@okonkwo.example", token: "Zx81kQpL0vTt93mW" };

const order = {
  url: `https://shop.example/quotes?token=${planted.token}`,
  headers: { Authorization: `Bearer ${planted.token}` },
  json: { name: planted.name, email: planted.email, order: { legs: [{ mode: "air", customs: null }] } },
};
const log = [...Array(40).fill("GET /sample"), ...Array(90).fill("GET /hours")].map((request) => accessLine(request));

const shop = {
  "server.js": server,
  "price.js": price,
  "telemetry/README.md": "Exported each week.",
  "telemetry/access.log.1.gz": gzipSync(log.join("\n")),
  "trialrun.yaml": {
    services: { web: { start: "node server.js" } },
    telemetry: ["telemetry"],
    explore: { skip: ["crawler", "faults", "tests"] },
    timeouts: { watch: "0", shrink: "0" },
  },
};
const change = { "price.js": price.replace("customs?.due", "customs.due") };

async function someJaeger(): Promise<string> {
  const exception = {
    "exception.type": "TypeError",
    "exception.message": `Cannot convert ${planted.email} to object`,
    "exception.stacktrace": "    at price (/srv/shop/price.js:2:23)\n    at serve (/srv/shop/server.js:11:27)",
  };
  const attributes = { "http.request.method": "POST", "url.path": "/quotes", "http.response.status_code": 500 };
  const traces = jaegerOf(
    ["a1", "a2"].map((trace) => ({ trace, id: "1", kind: "server", attributes, events: [exception] })),
  );
  const jaeger = createServer((_, response) => response.end(JSON.stringify(traces)));
  const { port, close } = await listen(jaeger, { host: "127.0.0.1", port: 0 });
  onTestFinished(close);
  return `http://127.0.0.1:${port}`;
}

test("a shape from production finds a break that the probes miss alone, and none of its values gets out", async () => {
  const project = await createProject(shop, change);
  expect((await project.run()).report).toMatchObject({ verdict: "Passed", telemetry: { requests: 130 } });

  const exports = await createProject({ "orders.har": JSON.stringify(harOf([order])) });
  const [har, missing] = [join(exports.dir, "orders.har"), join(await temporaryFolder(), "gone.log")];
  const jaeger = await someJaeger();
  const places = [har, missing, `${jaeger}/search?service=shop`];
  const { report, out, stderr, read } = await project.run(places.flatMap((place) => ["--telemetry", place]));

  expect(report.findings).toMatchObject([{ title: "POST /quotes answers 500", attribution: "introduced" }]);
  expect(report.telemetry).toEqual({ sources: [har, `${jaeger}/search`, "telemetry/access.log.1.gz"], requests: 133 });
  expect(report.notes).toContainEqual({ text: `The telemetry of ${missing} was not used: there is no such file.` });
  expect(report.impact.entries.slice(0, 2)).toMatchObject([
    { name: "GET /sample", traffic: { requests: 40, failures: 0 } },
    { name: "POST /quotes", traffic: { requests: 3, failures: 2 } },
  ]);
  expect(report.notes.filter(({ basis }) => basis === "production")).toMatchObject([
    { text: expect.stringContaining("threw 2 times: TypeError"), location: { file: "price.js", line: 2 } },
    { text: expect.stringContaining("POST /quotes answered 2 of 3 requests with a 5xx") },
  ]);

  expect(await read("evidence/head.log")).toContain('"customs":null');
  const files = (await readdir(out, { recursive: true, withFileTypes: true })).filter((entry) => entry.isFile());
  const written = await Promise.all(files.map(({ parentPath, name }) => readFile(join(parentPath, name), "utf8")));
  expect([stderr, ...written].join("\n")).not.toMatch(new RegExp(`philippa|okonkwo|${planted.token}`, "i"));
});
