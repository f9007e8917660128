import { readdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { temporaryFolder } from "../../test/support/project.ts";
import { linkCodebase } from "./codebase.ts";
import { Library } from "./library.ts";
import { pack } from "./packed.ts";
import { filesOf } from "./test-support.ts";

/** Each file's text, and then the replacements that are tried in it. Most of them change what other files lead to. */
const project = {
  "package.json": [`{ "dependencies": { "fastify": "5" } }`],
  "server.js": [
    `import express from "express";\nimport routes from "./routes.js";\nconst app = express();\napp.use(() => 1);\napp.use("/api", routes);`,
    ["/api", "/v2"],
    ["app.use(() => 1);", ""],
    ["./routes.js", "./gone.js"],
  ],
  "routes.js": [
    `import { Router } from "express";\nimport { total } from "./shop/index.ts";\nconst router = Router();\nrouter.get("/cart", () => total());\nexport default router;`,
    ["/cart", "/basket"],
    ["router.get", `router.get("/first", () => 1);\nrouter.get`],
    ["export default", "export const other ="],
  ],
  "ask.js": [`export const ask = (path) => fetch("/api" + path);`, ["/api", "/v2"]],
  "client.js": [
    `import { ask } from "./ask.js";\nconst load = () => ask("/cart");`,
    ["/cart", "/basket"],
    ["const", "function early() {}\nconst"],
  ],
  "shop/index.ts": [`export * from "./cart.ts";\nexport * from "./till.ts";`, [`export * from "./cart.ts";`, ""]],
  "shop/cart.ts": [
    `export class Cart { sum() {} }\nexport class Bag { sum() {} }\nexport function make(): Cart {}`,
    ["(): Cart", "(): Bag"],
    ["export class Cart", "function first() {}\nexport class Cart"],
    ["export function", "export function total() {}\nexport function"],
    ["{ sum", "{ ( sum"],
  ],
  "shop/till.ts": [
    `import { make } from "./cart.ts";\nexport function total() { make().sum(); make().wrap(); track(); }`,
    ["export ", ""],
    ["export function", "function first() {}\nexport function"],
  ],
  "shop/gift.ts": [
    `import { Cart } from "./cart.ts";\nclass Gift extends Cart { tie() {} }`,
    ["tie", "wrap"],
    ["tie", "sum"],
  ],
  "globals.d.ts": ["declare const trace: () => void;", ["trace", "track"]],
  "window.ts": [
    "export {};\ndeclare global {\n  class Meter { read() {} }\n  interface Window { ping(): void }\n}",
    ["class Meter", "const early = 1;\n  class Meter"],
    ["ping", "pong"],
    ["interface Window", "class Late {}\n  interface Window"],
  ],
  "meter.js": ["new Meter().read();", ["read", "write"]],
  "ping.js": ["window.ping();", ["ping", "pong"]],
  "pong.js": ["window.pong();"],
  "shop/use.js": [`import { total } from "./index.ts";\ntotal();`],
  "pass/start.js": [
    `import { Bag, Cart } from "../shop/cart.ts";\nimport { hand } from "./hand.js";\nhand(new Cart());`,
    ["new Cart", "new Bag"],
    ["hand(new Cart());", ""],
  ],
  "pass/idle.js": [
    `import { Bag } from "../shop/cart.ts";\nimport { take } from "./take.js";\nnew Bag();`,
    ["new Bag()", "take(new Bag())"],
  ],
  "pass/hand.js": [
    `import { take } from "./take.js";\nexport const hand = (one) => take(one);`,
    ["take(one)", "hand(one)"],
  ],
  "pass/take.js": ["export function take(one) { one.sum(); }", ["one.sum()", "take(one); one.sum()"]],
  "index.html": [`<script src="a.js"></script><script src="b.js"></script>`, [`<script src="b.js"></script>`, ""]],
  "a.js": ["function start(app) { draw(); app.mail(); }", ["draw", "paint"]],
  "b.js": ["function draw() {}", ["draw", "paint"]],
  "plugin.js": [`function send() {}\napp.note("mail", send);`, ["note", "decorate"]],
  "nest/main.ts": [`app.setTitle("v1");`, ["setTitle", "setGlobalPrefix"]],
  "nest/cats.ts": [`@Controller("cats")\nclass Cats {\n  @Get() all() {}\n}`, ["@Get", "@Post"]],
  "py/app.py": [
    `from flask import Flask\nfrom orders import bp, find\napp = Flask(__name__)\napp.register_blueprint(bp, url_prefix="/orders")\nfind().pay()`,
    ["/orders", "/api"],
  ],
  "py/orders.py": [
    `from flask import Blueprint\nbp = Blueprint("o", __name__)\nclass Order:\n  def pay(self): pass\ndef find() -> Order: pass\n@bp.get("/cart")\ndef one(): pass`,
    [" -> Order", ""],
    ["/cart", "/one"],
  ],
  "go.mod": ["module shop", ["shop", "other"]],
  "main.go": [
    `package main\nimport ("net/http"; "shop/store")\ntype Saver interface { Save() }\nfunc main() { store.Open().Save(); http.HandleFunc("/save", save) }\nfunc save() {}`,
    ["{ Save() }", "{ Load() }"],
    ["/save", "/api/cart"],
  ],
  "store/store.go": ["package store\ntype Disk struct{}\nfunc Open() Disk { return Disk{} }", ["Open", "Start"]],
  "store/save.go": ["package store\nfunc (d Disk) Save() {}", ["Save", "Load"]],
  "java/Shop.java": [
    `package shop;\n@RestController @RequestMapping("/a") class Shop extends Base { void run() { new Stock().count(); } }`,
    ["/a", "/b"],
  ],
  "java/Base.java": [`package shop;\nclass Base { @GetMapping("/x") void show() {} }`, ["show", "run"]],
  "java/Stock.java": ["package shop;\nclass Stock { void count() {} }", ["package shop", "package other"]],
  "config/routes.rb": [`Rails.application.routes.draw do\n  resources :notes\nend`, ["notes", "tags"]],
  "app/controllers/notes_controller.rb": [
    "class NotesController\n  def index\n    @note = Note.new\n  end\nend",
    ["index", "show"],
    ["Note.new", "1"],
  ],
  "app/models/note.rb": ["class Note\n  def title; end\nend", ["title", "body"]],
  "app/views/notes/index.html.erb": ["<%= @note.title %>", ["title", "body"]],
};
const usual = [
  { name: "web", dir: ".", commands: { start: "node server.js" }, env: {} },
  { name: "jobs", dir: ".", commands: {}, env: {} },
];
const original = Object.fromEntries(Object.entries(project).map(([path, [text]]) => [path, text]));

const replacements = Object.entries(project).flatMap(([path, [text, ...tried]]) =>
  tried.map(([from, to]) => ({ path, text: text.replace(from, to) })),
);
const paths = fc.constantFrom(...Object.keys(project));
const edits = fc.oneof(
  { weight: 10, arbitrary: fc.constantFrom(...replacements) },
  { weight: 2, arbitrary: paths.map((path) => ({ path, text: original[path] })) },
  { weight: 1, arbitrary: paths.map((path) => ({ path, text: `\n${original[path]}` })) },
  { weight: 1, arbitrary: fc.record({ path: paths, movesTo: fc.constantFrom(undefined, "moved/", "shop/") }) },
);

function applied(files, { path, text, movesTo }) {
  if (text !== undefined) return { ...files, [path]: text };
  const { [path]: gone, ...rest } = files;
  return movesTo ? { ...rest, [movesTo + path.replace(/.*\//, "")]: gone ?? original[path] } : rest;
}

async function linked(files, dir, edition = "1", services = usual) {
  const library = new Library({ cache: dir && { dir, edition } });
  const { graph, relinked } = await linkCodebase({ files: filesOf(files), services }, library);
  return {
    graph: JSON.stringify(pack(graph), (_, one) => (ArrayBuffer.isView(one) ? one.join() : one)),
    relinked: [...relinked].sort(),
  };
}

const expectAsCold = async (files, dir) => expect((await linked(files, dir)).graph).toBe((await linked(files)).graph);

test("after each single edit, and after its undoing, the graph is the one that a cold run gives", async () => {
  const dir = await temporaryFolder();
  const { graph } = await linked(original, dir);
  const keepOnlyNewest = async (work) => {
    const older = await readdir(join(dir, "linked"));
    await work();
    const all = await readdir(join(dir, "linked"));
    for (const name of all.length > older.length ? older : []) await rm(join(dir, "linked", name));
  };

  for (const edit of replacements) {
    const files = applied(original, edit);
    const cold = await linked(files);
    expect.soft(cold.graph, `${edit.path} should matter as ${edit.text}`).not.toBe(graph);
    await keepOnlyNewest(async () => expect((await linked(files, dir)).graph, edit.text).toBe(cold.graph));
    await keepOnlyNewest(async () => expect((await linked(original, dir)).graph, edit.text).toBe(graph));
  }
});

test("so it is after any sequence of edits, additions, deletions and renames", async () => {
  const dir = await temporaryFolder();
  const commits = fc.array(fc.array(edits, { minLength: 1, maxLength: 3 }), { minLength: 3, maxLength: 6 });

  await fc.assert(
    fc.asyncProperty(commits, async (history) => {
      let files = original;
      for (const commit of history) {
        files = commit.reduce(applied, files);
        await expectAsCold(files, dir);
      }
    }),
    { numRuns: 10 },
  );
});

test("only the files that an edit can reach are linked again", async () => {
  const dir = await temporaryFolder();
  await linked(original, dir);

  expect((await linked(original, dir)).relinked).toEqual([]);
  const inner = applied(original, { path: "window.ts", text: `\n${original["window.ts"]}` });
  expect((await linked(inner, dir)).relinked).toEqual(["meter.js", "ping.js", "window.ts"]);
  const edited = { ...inner, "pass/idle.js": `${original["pass/idle.js"]}\ntake(new Bag());` };
  expect((await linked(edited, dir)).relinked).toEqual(["pass/idle.js", "pass/take.js"]);
});

test("a request leads where the services now say, though no file has changed", async () => {
  const dir = await temporaryFolder();
  const files = { ...original, "client.js": `fetch(process.env.SHOP + "/api/cart");` };
  const asking = (SHOP) => [{ ...usual[0], env: { SHOP } }];

  const inside = await linked(files, dir, "1", asking("http://web"));
  const outside = await linked(files, dir, "1", asking("https://example.com"));

  expect(outside.graph).not.toBe(inside.graph);
  expect(outside.graph).toBe((await linked(files, undefined, "1", asking("https://example.com"))).graph);
});

test("damaged notes, another edition's, and a lost reading are each a miss", async () => {
  const edited = applied(original, { path: "shop/till.ts", text: `\n${original["shop/till.ts"]}` });
  const cold = await linked(edited);
  const filesIn = async (dir) =>
    (await readdir(dir)).filter((name) => name !== "linked").map((name) => join(dir, name));
  const mishaps = [
    async (dir) => Promise.all((await filesIn(join(dir, "linked"))).map((file) => writeFile(file, "damaged"))),
    (dir) => linked(original, dir, "2"),
    async (dir) => Promise.all((await filesIn(dir)).map((file) => rm(file))),
  ];

  for (const mishap of mishaps) {
    const dir = await temporaryFolder();
    await linked(original, dir);
    await mishap(dir);
    expect(await linked(edited, dir)).toEqual(cold);
  }
});

test("runs may share a cache, which keeps the notes of only a few", async () => {
  const dir = await temporaryFolder();

  await Promise.all(replacements.slice(0, 10).map((edit) => expectAsCold(applied(original, edit), dir)));

  expect(await readdir(join(dir, "linked"))).toHaveLength(8);
});
