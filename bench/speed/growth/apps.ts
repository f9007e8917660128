import { stringify } from "yaml";

/** The files of a commit, by path. Each app's change alters nothing that a user can see. */
export type App = (role: "base" | "head") => Record<string, string>;

const times = <T>(count: number, make: (index: number) => T): T[] => Array.from({ length: count }, (_, at) => make(at));

/** A name of letters alone, since Trialrun takes a path's numbers for ids. */
const nameOf = (index: number) =>
  `${[...String(index).padStart(5, "0")].map((digit) => "bdfgklmnpr"[+digit]).join("a")}et`;

/** Express's interface with no install, and with a look-up that takes the same time for any number of routes. */
const router = `const http = require("node:http");
const handlers = new Map();
const on = (method) => (path, handler) => handlers.set(method + path.replace(/:\\w+/, "*"), handler);
async function serve(req, res) {
  res.status = (code) => Object.assign(res, { statusCode: code });
  res.json = (value) => res.setHeader("content-type", "application/json").end(JSON.stringify(value));
  const [, name, id] = req.url.split("?")[0].split("/");
  const handler = handlers.get(req.method + "/" + name + (id ? "/*" : ""));
  if (!handler) return res.status(404).json({ error: "not found" });
  const text = Buffer.concat(await req.toArray()).toString();
  try {
    req.body = JSON.parse(text || "{}") ?? {};
  } catch {
    return res.status(400).json({ error: "malformed" });
  }
  req.params = { id };
  handler(req, res);
}
const listen = (port) => http.createServer(serve).listen(port);
module.exports = { get: on("GET"), post: on("POST"), delete: on("DELETE"), listen };
`;

function project(code: string, config: object): Record<string, string> {
  return {
    "router.js": router,
    "server.js": `const app = require("./router.js");\n${code}\napp.listen(process.env.PORT);\n`,
    "trialrun.yaml": stringify({ version: 1, services: { web: { start: "node server.js" } }, ...config }),
  };
}

const valueOn = (role: "base" | "head") => (role === "base" ? "2 + 1" : "1 + 2");

const declaring = (workflows: object[][]) => ({
  timeouts: { explore: "0", watch: "0" },
  workflows: workflows.map((steps, index) => ({ name: `workflow ${index}`, steps })),
});

/** The budget is far more than any run needs. */
const exploring = { timeouts: { explore: "2h", watch: "0" }, explore: { skip: ["tests"] } };

/** Collections of four routes each. The change edits all of them, so that each gets every probe. */
export const withRoutes =
  (count: number): App =>
  (role) => {
    const collection = (name: string) => `const app = require("../router.js");
const records = new Map();
let lastId = 0;
app.get("/${name}", (req, res) => res.json([...records.values()].slice(-(${valueOn(role)}) * 10)));
app.post("/${name}", (req, res) => {
  const { done } = req.body;
  if (typeof done !== "boolean") return res.status(400).json({ error: "done must be a boolean" });
  const record = { id: ++lastId, done, rank: ${valueOn(role)} };
  records.set(String(record.id), record);
  res.status(201).json(record);
});
app.get("/${name}/:id", (req, res) => {
  const record = records.get(req.params.id);
  res.status(record ? 200 : 404).json({ ...record, rank: ${valueOn(role)} });
});
app.delete("/${name}/:id", (req, res) => {
  res.status(records.delete(req.params.id) ? 200 : 404).json({ rank: ${valueOn(role)} });
});
`;
    const names = times(count / 4, nameOf);
    return {
      ...project(names.map((name) => `require("./routes/${name}.js");`).join("\n"), exploring),
      ...Object.fromEntries(names.map((name) => [`routes/${name}.js`, collection(name)])),
    };
  };

/** Workflows grow in number and in length, since one may have only 500 steps. */
export const withSteps =
  (count: number): App =>
  (role) => {
    const workflows = Math.ceil(Math.sqrt(count / 50));
    const step = (index: number) => ({
      request: `GET /echo/${index}`,
      expect: { status: 200, json: { id: String(index) } },
      save: { [`id${index}`]: "json.id" },
    });
    return project(
      `app.get("/echo/:id", (req, res) => res.json({ id: req.params.id, rank: ${valueOn(role)} }));`,
      declaring(times(workflows, () => times(Math.ceil(count / workflows), step))),
    );
  };

/** Modules in folders of 100. The server loads and calls the changed ones, and the probes read them all. */
export const withFiles =
  (count: number, changed: number): App =>
  (role) => {
    const pathOf = (index: number) => `lib/${nameOf(Math.floor(index / 100))}/${nameOf(index)}.js`;
    const module = (index: number) => `function ${nameOf(index)}(amount) {
  if (amount < 0) throw new Error("${nameOf(index)} takes no debts");
  return amount * (${valueOn(index < changed ? role : "base")});
}
module.exports = ${nameOf(index)};
`;
    const code = `const parts = [\n${times(changed, (index) => `  require("./${pathOf(index)}"),\n`).join("")}];
app.get("/total", (req, res) => res.json({ total: parts.reduce((sum, part) => sum + part(1), 0) }));`;
    return {
      ...project(code, exploring),
      ...Object.fromEntries(times(count, (index) => [pathOf(index), module(index)])),
    };
  };

const loggingSteps = 100;
const lineLength = 100;

/** Each side prints this much, a line at a time, spread over the steps of one workflow. */
export const withLog =
  (megabytes: number): App =>
  (role) =>
    project(
      `let printed = 0;
app.get("/work", (req, res) => {
  for (let line = 0; line < ${(megabytes * 1e6) / loggingSteps / lineLength}; line++)
    console.log(("info: job " + printed++ + " is done ").padEnd(${lineLength - 1}, "and filed "));
  process.stdout.write("", () => res.json({ printed, rank: ${valueOn(role)} }));
});`,
      declaring([times(loggingSteps, () => ({ request: "GET /work", expect: { status: 200 } }))]),
    );
