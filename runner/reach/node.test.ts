import { describe, expect, test } from "vitest";
import { createProject } from "../../test/support/project.ts";
import { linesOf, measure, tool } from "./test-support.ts";

const refund = `export interface Order {
  total: number;
}

// Large orders need a person's approval.
export function refund(order: Order): number {
  if (order.total > 100) {
    throw new Error("too large");
  }
  return order.total;
}

export function audit(order: Order): string {
  return \`refunded \${order.total}\`;
}
`;
const typeScriptApp = {
  "package.json": { type: "module" },
  "tsconfig.json": { compilerOptions: { outDir: "dist", rootDir: "src", module: "nodenext", types: [] } },
  "src/main.ts": `import * as refunds from "./refund.js";
declare const process: { argv: string[] };
const [total = "", action = "refund"] = process.argv.slice(2);
console.log(refunds[action as "refund"]({ total: Number(total) }));
`,
};

const server = (routes) => `const routes = {
${routes}
};
require("node:http").createServer((request, response) => response.end(routes[request.url]())).listen(process.env.PORT, "127.0.0.1");
`;

describe.each([
  ["tsc", `${tool("tsc")} --sourceMap`, "node dist/main.js"],
  [
    "a minified bundle",
    `${tool("esbuild")} src/main.ts --bundle --minify --sourcemap --outfile=dist/x.cjs`,
    "node dist/x.cjs",
  ],
  ["tsx", undefined, `${tool("tsx")} src/main.ts`],
])("through the source maps of %s", (_, build, command) => {
  test("it counts the changed lines that ran, and locates a throw", async () => {
    const { run, meter, reach } = await measure(await createProject(typeScriptApp, { "src/refund.ts": refund }), {
      build,
    });

    await run(`${command} 5`);
    expect(linesOf(await meter.sample())).toEqual(["src/refund.ts:6", "src/refund.ts:7", "src/refund.ts:10"]);

    const { stderr } = await run(`${command} 500`);
    expect(linesOf(await meter.sample())).toEqual(["src/refund.ts:6", "src/refund.ts:7", "src/refund.ts:8"]);
    const location = await reach.locate("head", { stacks: [stderr], ran: [] });
    expect(location).toEqual({ file: "src/refund.ts", line: 8, method: "stack" });
    expect((await reach.report()).reach).toEqual({
      method: "measured",
      summary: "4 of 6 changed lines ran; refund.ts 13-14 did not.",
      files: [
        {
          path: "src/refund.ts",
          method: "measured",
          ran: [
            [6, 8],
            [10, 10],
          ],
          missed: [[13, 14]],
        },
      ],
    });
  });
});

test("compiled code with no source map is inferred", async () => {
  const project = await createProject(typeScriptApp, { "src/refund.ts": refund });
  const { run, meter, reach } = await measure(project, { build: tool("tsc") });

  await run("node dist/main.js 5");
  await meter.sample();

  expect(await reach.report()).toMatchObject({
    reach: { method: "inferred", summary: "The compiled form of refund.ts was loaded, but has no source map." },
    noChangedCodeRan: false,
  });
});

test("each sample of a server has what ran since the last, and tells start-up from requests", async () => {
  const routes = `"/a": () =>\n  "a",\n"/b": () =>\n  "b",`;
  const project = await createProject({ "server.js": server("") }, { "server.js": server(routes) });
  const { get, meter } = await measure(project, { start: "node server.js" });

  await get("/a");
  expect(await meter.sample()).toEqual([
    { file: "server.js", line: 2, atStartUp: true },
    { file: "server.js", line: 3, atStartUp: false },
    { file: "server.js", line: 4, atStartUp: true },
  ]);
  await get("/b");
  expect(linesOf(await meter.sample())).toEqual(["server.js:5"]);
  expect(await meter.sample()).toEqual([]);
});

test("cluster workers, child processes and worker threads are measured", async () => {
  const base = {
    "package.json": { scripts: { start: "node primary.js" } },
    "primary.js": `const cluster = require("node:cluster");
if (cluster.isPrimary) {
  require("node:child_process").execSync("node child.mjs");
  new (require("node:worker_threads").Worker)("./thread.js").on("exit", () => cluster.fork());
} else require("./server.js");`,
    "server.js": server(`"/": () => require("./page.js"),`),
  };
  const change = { "child.mjs": "Date.now();\n", "thread.js": "Date.now();\n", "page.js": `module.exports = "hi";\n` };
  const { get, meter } = await measure(await createProject(base, change), { start: "npm start" });

  expect(await get("/")).toBe("hi");

  expect(linesOf(await meter.sample())).toEqual(["child.mjs:1", "page.js:1", "thread.js:1"]);
});

test.each([
  ["a loop", "for (;;) Date.now();"],
  ["a regular expression", `/^(a+)+$/.test("a".repeat(80) + "!");`],
])("a server that is frozen in %s gives its stack and its coverage", async (_, freeze) => {
  const files = (body) => ({ "server.js": server(`"/": function spin() {\n${body}\n},`) });
  const { get, meter, reach } = await measure(await createProject(files(""), files(freeze)), {
    start: "node server.js",
  });
  expect(await reach.frozenStack("head")).toBeUndefined();

  get("/").catch(() => {});

  let stack;
  await expect
    .poll(async () => (stack = await reach.frozenStack("head")), { timeout: 60_000 })
    .toMatch(/^ {4}at .*spin/m);
  expect(await reach.locate("head", { stacks: [stack], ran: [] })).toEqual({
    file: "server.js",
    line: 3,
    method: "stack",
  });
  expect(linesOf(await meter.sample())).toEqual(["server.js:3"]);
});

test.each([
  ["ends by itself", `console.log(require.main === module, process.execArgv, Object.keys(globalThis)); debugger;`],
  ["exits", `process.on("exit", (code) => console.error("bye", code)); process.exit(3);`],
  ["throws", `Promise.reject(new Error("no"));`],
  ["is signalled", `process.kill(process.pid, "SIGTERM"); setTimeout(() => {}, 60_000);`],
])("a program that %s behaves the same with the probe", async (_, program) => {
  const { run, runUnmeasured } = await measure(await createProject({}, { "main.js": program }));

  expect(await run("exec node main.js")).toEqual(await runUnmeasured("exec node main.js"));
});

test("a program that exits after it was interrupted prints nothing more", async () => {
  const program = `const fs = require("node:fs");\nwhile (!fs.existsSync("done")) Date.now();\nprocess.exit(0);`;
  const { run, runUnmeasured, reach } = await measure(await createProject({}, { "main.js": program }));

  const result = run("node main.js");
  await expect.poll(() => reach.frozenStack("head"), { timeout: 60_000 }).toContain("main.js");
  await runUnmeasured("touch done");

  expect(await result).toEqual({ exit: { code: 0, signal: null }, stdout: "", stderr: "" });
});

test("a launcher that waits for its server hides nothing of the server", async () => {
  const launcher = `require("node:child_process").execSync("node server.js");`;
  const base = { "launcher.js": launcher, "server.js": server(`"/": () => require("./page.js"),`) };
  const project = await createProject(base, { "page.js": `module.exports = "hi";\n` });
  const { get, meter, reach } = await measure(project, { start: "node launcher.js" });

  await get("/");

  expect(linesOf(await meter.sample())).toEqual(["page.js:1"]);
  expect(await reach.frozenStack("head")).toBeUndefined();
});

test("a reset forgets what was never sampled", async () => {
  const { run, meter, supervisor } = await measure(await createProject({}, { "main.js": "Date.now();\n" }));
  await supervisor.snapshot("data");
  await run("node main.js");

  await supervisor.restore("data");

  expect(await meter.sample()).toEqual([]);
});

test("spoiled records and a lost supervisor leave a gap, and fail nothing", async () => {
  const project = await createProject({}, { "main.js": "Date.now();\n" });
  const { runUnmeasured, meter, reach, folders, supervisor } = await measure(project);
  await runUnmeasured(`cd ${folders.files}/records; echo '{"scripts": 1}' > a; mkdir b; mkfifo c; touch ../probes/d`);

  expect(await meter.sample()).toEqual([]);
  expect(await reach.report()).toMatchObject({ reach: { method: "unknown" }, noChangedCodeRan: false });
  await supervisor.close();
  expect(await meter.sample()).toEqual([]);
  expect(await reach.frozenStack("head")).toBeUndefined();
});
