import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { unzipSync } from "fflate";
import { PNG } from "pngjs";
import { expect, test } from "vitest";
import { timelineSchema } from "../../crds/timeline.ts";
import { cli, configWith, createProject, serverSource, temporaryFolder } from "../support/project.ts";

const pathOf = ({ evidence }, kind) => evidence.find((item) => item.kind === kind && item.side === "head").path;

test("one timeline has a step's console, requests, log lines, calls, spans and screenshots", async () => {
  const server = serverSource({
    "GET /": `html('<button onclick="console.log(&quot;paying&quot;); fetch(&quot;/pay&quot;, { method: &quot;POST&quot; }).then(() => this.after(&quot;Paid&quot;))">Pay</button>')`,
    "POST /pay": `console.log("charging");
      await fetch("https://pay.example/charges", { method: "POST" });
      const now = Date.now() + "000000";
      const span = { traceId: request.headers.traceparent.split("-")[1], spanId: "00000000000000a1", name: "charge", startTimeUnixNano: now, endTimeUnixNano: now };
      const spans = JSON.stringify({ resourceSpans: [{ scopeSpans: [{ spans: [span] }] }] });
      const send = () => fetch(process.env.OTEL_EXPORTER_OTLP_ENDPOINT + "/v1/traces", { method: "POST", headers: { "content-type": "application/json" }, body: spans });
      state.flush = send;
      json({})`,
    "POST /flush": "await state.flush(); json({})",
  });
  const steps = [{ visit: "/" }, { click: "Pay" }, { expect: { text: "Paid" } }, { request: "POST /flush" }];
  const config = configWith(steps, { mocks: { "pay.example": [{ reply: { json: {} } }] } });
  const { report, read } = await (
    await createProject({ "server.js": server, "trialrun.yaml": config }, { "a.txt": "a" })
  ).run();

  const [workflow] = report.ran.workflows;
  const [visit, click, shown] = timelineSchema.parse(JSON.parse(await read(pathOf(workflow, "timeline")))).steps;
  expect([...click.events, ...shown.events].map(({ kind, text }) => `${kind} ${text}`)).toEqual(
    expect.arrayContaining([
      "console log: paying",
      "network POST /pay → 200",
      "log charging",
      "call server → pay.example POST /charges → 200 (mocked)",
    ]),
  );
  // It was exported two steps later, and is put with the click by its trace id.
  expect(click.events).toContainEqual(expect.objectContaining({ kind: "span", text: "charge" }));
  expect(click.before).toBe(visit.after);
  expect(shown.after).not.toBe(visit.after);
  const { entries } = JSON.parse(await read(pathOf(workflow, "har"))).log;
  expect(entries.map(({ request }) => `${request.method} ${new URL(request.url).pathname}`)).toEqual([
    "GET /",
    "POST /pay",
    "POST /flush",
  ]);
});

async function everyFileIn(dir) {
  const files = (await readdir(dir, { recursive: true, withFileTypes: true })).filter((entry) => entry.isFile());
  const contents = await Promise.all(
    files.map(async ({ parentPath, name }) => {
      const bytes = await readFile(join(parentPath, name));
      return name.endsWith(".zip")
        ? Object.entries(unzipSync(bytes)).map(([entry, data]) => [`${name}/${entry}`, Buffer.from(data)])
        : [[name, bytes]];
    }),
  );
  return contents.flat();
}

test("a real secret that the app leaks is in no output, and escapes in its log do not reach the terminal", async () => {
  const secret = "Zq8-real-Secret-value-7Hk2mPw9";
  const token = `ghp_${"aB3".repeat(12)}`;
  const app = (script) => ({
    "server.js": serverSource(
      {
        "GET /": `console.log("\\x1b[2J\\x1b]0;title\\x07", secret, Buffer.from("user:" + secret).toString("base64"));
          response.setHeader("x-key", secret);
          html('<p style="color: red; font-size: 40px">' + secret + "</p><script>console.log('${token}'); ${script}</script>")`,
      },
      `const secret = ${JSON.stringify(secret)};`,
    ),
  });
  const project = await createProject(
    { ...app(""), "trialrun.yaml": configWith([{ visit: "/" }]) },
    app(`throw new Error('\\x1b[31m${secret}')`),
  );
  const out = await temporaryFolder();
  const { exitCode, stdout, stderr } = await cli(["run", project.dir, "--out", out], { env: { DEPLOY_TOKEN: secret } });
  expect({ exitCode, stdout }).toEqual({ exitCode: 1, stdout: expect.stringContaining("[redacted]") });
  expect(stdout + stderr).not.toContain("\x1b");

  const files = [["terminal", Buffer.from(stdout + stderr)], ...(await everyFileIn(out))];
  const forms = [secret.slice(0, 16), token, Buffer.from(`user:${secret}`).toString("base64").slice(8, 32)];
  expect(files.filter(([, bytes]) => forms.some((form) => bytes.includes(form))).map(([name]) => name)).toEqual([]);
  const scrubbed = files.filter(([, bytes]) => bytes.includes("[redacted]")).map(([name]) => name);
  expect(scrubbed).toEqual(
    expect.arrayContaining(["head.log", "head.har", "change.diff", "index.html", "head-trace.zip/trace.trace"]),
  );

  const pictures = files.filter(([name]) => name.endsWith(".png")).map(([, bytes]) => PNG.sync.read(bytes).data);
  const showsRedText = (pixels) => pixels.some((red, at) => at % 4 === 0 && red > 200 && pixels[at + 1] < 60);
  expect(pictures.map(showsRedText)).toEqual(pictures.map(() => false));
  expect(pictures).not.toEqual([]);
});

/** Has the CLI print its peak memory as it exits. */
const measured = {
  NODE_OPTIONS: `--import=data:text/javascript,process.on('exit',()=>console.error('peak',process.resourceUsage().maxRSS))`,
};

async function runFlood(megabytes) {
  const server = serverSource({
    "GET /flood": `require("child_process").execSync("yes 'a line of the log' | head -c ${megabytes}M", { stdio: "inherit" }); json({})`,
    "GET /": `html("<script>for (let i = 0; i < ${megabytes / 8}; i++) console.log(String(i).padEnd(2e6))</script>")`,
    "GET /endless": `const pump = () => { while (response.write("x".repeat(65536))); }; response.on("drain", pump); pump();`,
  });
  const config = configWith([{ request: "GET /flood" }, { request: "GET /endless" }, { visit: "/" }], {
    timeouts: { step: "4m" },
  });
  const project = await createProject({ "server.js": server, "trialrun.yaml": config }, { "a.txt": "a" });
  const result = await project.run([], { env: measured });
  return { ...result, peakMegabytes: Number(/peak (\d+)/.exec(result.stderr)?.[1]) / 1024 };
}

test("a gigabyte of output, a flooded console and a reply without end are cut with a mark, and memory stays flat", async () => {
  const small = await runFlood(8);
  const { report, read, peakMegabytes } = await runFlood(1024);
  expect(report).toMatchObject({ verdict: "Passed", findings: [] });
  expect(await read("evidence/head.log")).toMatch(/\[10\d{8} characters of output dropped\]/);
  expect(await read(pathOf(report.ran.workflows[0], "timeline"))).toContain("body cut short: it did not end");
  expect(peakMegabytes).toBeLessThan(small.peakMegabytes + 100);
});
