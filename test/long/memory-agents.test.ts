import { join } from "node:path";
import { expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { conclude, perform, suspecting } from "../support/agents.ts";
import { merged, runRemembering } from "../support/memory.ts";
import { cli, configWith, createProject, serverSource } from "../support/project.ts";

const quick = { timeouts: { watch: "0", shrink: "0", explore: "0" } };
const setup = { yaml: stringify({ services: { web: { start: "node .ops/boot.cjs" } } }), origin: merged };
const odd = (page) => ({ ".ops/boot.cjs": serverSource({ "GET /": page }), "trialrun.yaml": quick });

test("a remembered set-up starts what detection cannot, for a real verdict and a reproduction that replays", async () => {
  const project = await createProject(odd("html('Shop')"), odd("html(state.shop.name)"));
  const { report, read, out } = await runRemembering(project.dir, { setup });
  expect(report).toMatchObject({ verdict: "Failed", findings: [{ kind: "server-error", blocking: true }] });
  expect(report.notes[0].text).toMatch(/set-up that a model worked out in #12.*commit it/);
  expect(parse(await read("evidence/trialrun.yaml"))).toEqual({ ...quick, ...parse(setup.yaml) });
  expect(await cli(["replay", join(out, report.findings[0].reproduction), project.dir])).toMatchObject({ exitCode: 1 });

  await project.write({ ".ops/boot.cjs": null, ".ops/serve.cjs": serverSource({ "GET /": "html('Shop')" }) });
  const { report: moved } = await runRemembering(project.dir, { setup });
  expect(moved.verdict).toBe("Inconclusive");
  expect(moved.notes[0].text).toContain("it names .ops/boot.cjs, which the change moves or removes");
});

test("with a model, the app that a remembered set-up starts is reviewed, and no new config is sought", async () => {
  const project = await createProject(odd("html('Shop')"), odd("html('Store')"));
  const { report, model } = await runRemembering(project.dir, { setup }, {});
  expect(report).toMatchObject({ verdict: "Passed", score: 5, agents: { problems: [] } });
  expect(model.requests.map(({ agent }) => agent)).toEqual(["reader"]);
});

test("a remembered set-up is left alone by an app that starts by itself, and by a config that says how", async () => {
  const app = (page) => ({
    "package.json": { scripts: { start: "node server.js" } },
    "server.js": serverSource({ "GET /": page }),
    ...odd("html('Old')"),
  });
  const project = await createProject(app("html('Shop')"), app("html('Store')"));
  const { report } = await runRemembering(project.dir, { setup });
  expect(report).toMatchObject({ verdict: "Passed", score: 5 });
  expect(JSON.stringify(report)).not.toContain("boot.cjs");

  const config = { ...quick, services: { web: { start: "node missing.js" } } };
  const declared = await createProject({ ...odd("html('Shop')"), "trialrun.yaml": config }, { "notes.js": "1;\n" });
  expect((await runRemembering(declared.dir, { setup })).report.reason).toBe("NeitherSideStarts");
});

// Only a digest of the password is in the source, so that no explorer can find its own way in.
const prelude = `const fits = (word) => Buffer.from(String(word)).toString("hex") === "${Buffer.from("tulip-44").toString("hex")}";`;
const exploring = (skip) => configWith([{ request: "GET /" }], { timeouts: { explore: "20s" }, explore: { skip } });

test("an investigator's login in the browser is kept, and then lets the crawler in with no model", async () => {
  const form = `<form method=post action=/login><label>User <input name=user></label><label>Password <input type=password name=word></label><button>Enter</button></form>`;
  const site = (orders, config, door = form) => ({
    "server.js": serverSource(
      {
        "GET /": `html(request.headers.cookie ? "<h1>Your desk</h1><a href=/orders>Orders</a>" : "${door}")`,
        "POST /login": `if (!fits(new URLSearchParams(body).get("word"))) return html("<p>No.</p>");
    response.writeHead(303, { location: "/", "set-cookie": "in=1" }).end()`,
        "GET /orders": `if (!request.headers.cookie) return json({}, 401);\n${orders}`,
      },
      prelude,
    ),
    "trialrun.yaml": config,
  });
  const entering = (word) => [
    { visit: "/" },
    { fill: "User", value: "ada" },
    { fill: "Password", value: word },
    { click: "Enter" },
  ];
  const plain = configWith([{ request: "GET /" }]);
  const first = await createProject(site("html('None')", plain), site("html('No orders')", plain));
  const { report } = await runRemembering(
    first.dir,
    {},
    {
      reader: suspecting("The orders are lost"),
      investigator: [
        perform(...entering("guess")),
        perform(...entering("tulip-44"), { click: "Orders" }),
        conclude("held"),
      ],
    },
  );
  expect(report.agents.logins).toEqual([
    { name: "ada", steps: [...entering("tulip-44"), { expect: { text: "Your desk" } }] },
  ]);

  const logins = [{ ...report.agents.logins[0], origin: merged }];
  const config = exploring(["api", "faults"]);
  const later = await createProject(site("html('None')", config), site("html(state.orders.length)", config));
  expect((await runRemembering(later.dir, { logins })).report).toMatchObject({
    verdict: "Failed",
    findings: [{ kind: "server-error", steps: expect.arrayContaining([{ fill: "Password", value: "tulip-44" }]) }],
  });

  await first.write(site("html('None')", plain, form.replace("Enter", "Go")));
  expect((await runRemembering(first.dir, { logins })).report).toMatchObject({
    verdict: "Passed",
    findings: [],
    notReached: [{ kind: "login-wall", subject: "ada", detail: expect.stringContaining("#12 no longer works") }],
  });
});

test("a login through the API is kept with its token, and then lets the probes in", async () => {
  const api = (orders, config) => ({
    "server.js": `const http = require("node:http");
${prelude}
http.createServer(async (req, res) => {
  let text = "";
  for await (const chunk of req) text += chunk;
  const json = (status, value) => res.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(value));
  try {
    if (req.method === "POST" && req.url === "/api/gate") return fits(text.split('"')[7]) ? json(200, { token: "t-1" }) : json(401, {});
    if (req.method === "GET" && req.url === "/api/orders") {
      if (req.headers.authorization !== "Bearer t-1") return json(401, {});
      return json(200, ${orders});
    }
    json(req.url === "/" ? 200 : 404, {});
  } catch (error) {
    console.error(error);
    json(500, {});
  }
}).listen(process.env.PORT);
`,
    "trialrun.yaml": config,
  });
  const gate = { request: "POST /api/gate", json: { user: "ada", password: "tulip-44" } };
  const plain = configWith([{ request: "GET /" }]);
  const first = await createProject(api("[]", plain), api("[1]", plain));
  const { report } = await runRemembering(
    first.dir,
    {},
    {
      reader: suspecting("The orders are lost"),
      investigator: [perform({ request: "GET /api/orders" }, gate), conclude("held")],
    },
  );
  expect(report.agents.logins).toEqual([
    { name: "ada", steps: [{ ...gate, expect: { status: 200 }, save: { token: "json.token" } }] },
  ]);

  const config = exploring(["crawler", "faults"]);
  const later = await createProject(api("[]", config), api("req.user.orders", config));
  const logins = [{ ...report.agents.logins[0], origin: merged }];
  expect((await runRemembering(later.dir, { logins })).report).toMatchObject({
    verdict: "Failed",
    findings: [{ kind: "server-error", title: expect.stringContaining("/api/orders") }],
  });
});
