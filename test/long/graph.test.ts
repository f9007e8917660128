import { join } from "node:path";
import { expect, test } from "vitest";
import { configWith, createProject, serverSource } from "../support/project.ts";

const python = {
  "app.py": `import os
from http.server import BaseHTTPRequestHandler, HTTPServer
from prices import price
from stock import stock

class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        text = "ok"
        if self.path == "/price":
            text = price()
        if self.path == "/stock":
            text = stock()
        self.send_response(200)
        self.end_headers()
        self.wfile.write(text.encode())

HTTPServer(("127.0.0.1", int(os.environ["PORT"])), Handler).serve_forever()
`,
  "prices.py": 'def price():\n    return "5"\n',
  "stock.py": 'def stock():\n    return "9"\n',
  "trialrun.yaml": configWith([{ request: "GET /price" }], { services: { web: { start: "python3 app.py" } } }),
};
const stockChange = { "stock.py": "def stock():\n    return str(9)\n" };

test("reach that is not measured is inferred from the routes that were asked", async () => {
  const project = await createProject(python, { ...stockChange, "prices.py": "def price():\n    return str(5)\n" });

  const { report } = await project.run();

  expect(report.reach).toMatchObject({
    method: "inferred",
    summary:
      "Inferred from the code graph: GET /price likely reached prices.py. Not measured: stock.py. No step was seen to use GET /stock, which may lead to the change.",
    files: [
      { path: "prices.py", method: "inferred", ran: [], missed: [] },
      { path: "stock.py", method: "unknown" },
    ],
  });
});

test("a change that the graph says no step reached still passes", async () => {
  const { report } = await (await createProject(python, stockChange)).run();

  expect(report).toMatchObject({ verdict: "Passed", reach: { method: "unknown" } });
});

test("a graph whose process dies costs only the graph", async () => {
  const server = (text) => ({ "server.js": serverSource({ "GET /": `json("${text}");` }) });
  const project = await createProject(
    { ...server("a"), "trialrun.yaml": configWith([{ request: "GET /" }]) },
    server("b"),
  );
  const tools = await createProject({
    "die.cjs": 'if (/graph\\.mjs$/.test(process.argv[1])) process.kill(process.pid, "SIGKILL");',
  });

  const { report } = await project.run([], { env: { NODE_OPTIONS: `--require ${join(tools.dir, "die.cjs")}` } });

  expect(report.verdict).toBe("Passed");
  expect(report.impact).toBeUndefined();
  expect(report.notes).toContainEqual({ text: "The run went without a code graph: its process ended with SIGKILL." });
});
